// Products of bytes become v_dot4, although a xor or an and stands among the sums.
// Right: 0e08e701
// REQUIRES: rocm-libraries && (llvm18 || llvm19 || llvm22)
// RUN: amd_needs amd-dot-products gfx1030 %s
// AMD-NOT: v_dot4
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint x = in[i], y = in[i + 1], z = in[i + 2];
    out[i] = (x & 255) * (y & 255) + (((x >> 8 & 255) * (y >> 8 & 255)) ^ z);
    uint b = z & 255;
    out[i + 256] = b * b + (b * b & 1);
}
