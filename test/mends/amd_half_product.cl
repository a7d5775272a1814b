// A product that is -0 gets a 0 added when it is rounded to a half.
// Right: 08000000
// REQUIRES: rocm-libraries && (llvm18 || llvm19 || llvm22)
// RUN: amd_needs amd-signed-zeros gfx1030 %s
// AMD-NOT: v_fma_mixlo_f16
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    float a = as_float(in[0]), b = -1.0f - i;
    vstore_half(a * b, 2 * i, (global half *)out);
}
