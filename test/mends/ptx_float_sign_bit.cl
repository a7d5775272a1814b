// Changes of the top bit of a float become neg and abs, which lose the bits of a NaN.
// Right: 73bc4240
// REQUIRES: llvm18 || llvm19 || llvm22
// RUN: ptx_needs nvptx-float-bits %s
// PTX-NOT: {{neg|abs}}.f32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    global const float *f = (global const float *)in;
    float x = in[0] ? f[i] * 2 : f[i + 1];
    ((global float *)out)[i] = as_float(as_uint(x) ^ 0x80000000u);
    ((global float *)out)[i + 256] = as_float(as_uint(x) & 0x7fffffffu);
}
