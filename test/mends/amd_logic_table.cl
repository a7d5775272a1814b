// v_bitop3 gets the wrong table where two of its operations share an operand.
// Right: 3ea0f98d
// REQUIRES: rocm-libraries && llvm22
// RUN: amd_needs amd-logic-tables gfx950 %s
// AMD-NOT: v_bitop3
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint a = in[i], b = in[i + 1], c = in[i + 2];
    out[i] = (b | (c & a)) & ~(c & a);
    uint x = in[i + 3] ^ (i + 0xf1bbcdc8), m = max(x << 8, x);
    out[i + 256] = (int)((m ^ x) & m) >> 31;
    uint y = in[i + 4] & in[i + 5];
    out[i + 512] = (y + in[i + 6] ^ y) & y;
    uint z = in[i + 7] ^ in[i + 8];
    out[i + 768] = (z * 3 ^ z) | z >> 3;
}
