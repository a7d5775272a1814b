// ptxas takes it that an abs is never negative. in[0] is 0.
// Right: 01841440
// RUN: ptx_needs nvptx-assembler %s
// PTX-NOT: abs.s
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    int x = in[0] + 0x80000000 + (i & 1);
    long y = upsample(x, in[0]);
    out[i] = (int)abs(x) < 0 ? in[i + 1] : 7;
    out[i + 256] = (long)abs(y) < 0 ? in[i + 2] : 9;
    out[i + 512] = (int)abs_diff(x, 0) < 0 ? in[i + 3] : 11;
}
