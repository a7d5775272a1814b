// 0 or -1 is shifted left by 31 and widened, which becomes a product with -2^31.
// Right: d76acfbf
// REQUIRES: llvm22
// RUN: ptx_needs nvptx-top-shifts %s
// PTX-NOT: mul.wide.s32 {{.*}}, -2147483648;
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    int m = (int)in[i] >> 31;
    if (in[i + 1] >> 31) {
        m = -(in[i + 2] > in[i + 3]);
        out[i + 256] = 1;
    }
    long q = m << 31;
    out[i] = (q + in[i + 2]) / 1000003;
}
