// Each of these becomes a mul.wide or a bfe that loses the sign.
// Right: e9e1650f
// REQUIRES: llvm15
// RUN: ptx_needs nvptx-apart %s
// PTX-NOT: {{mul.wide.s32.*-2147483648|bfe.u64}}
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    global long *wide = (global long *)out + i;
    int s = (in[i] + 1) * 2654435761u, high = in[i + 1] & 0xffffff00;
    long x = (in[i] + 1UL) * 0x9e3779b97f4a7c15UL;
    wide[0] = (long)s << 31;
    wide[256] = (long)(s ^ 5) * -2147483648L;
    wide[512] = x >> 60 & 0xff;
    wide[768] = (long)(x * 3UL) < 0 ? 255 : 0;
    out[i + 2048] = high;
    out[i + 2304] = high >> 12;
    wide[1280] = (ulong)(mul_hi(x, x ^ s) >> 63) >> 1;
}
