// 0 - x is taken for -x, whose zero has the other sign.
// Right: 00000000
// REQUIRES: rocm-libraries && (llvm18 || llvm19 || llvm22)
// RUN: amd_needs amd-signed-zeros gfx1030 %s
// AMD: v_sub{{(rev)?}}_f32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    float x = as_float(in[0]), y = i + 1;
    out[i] = as_uint((0.0f - x) * y) >> 31;
}
