// 0 - x is taken for -x in one lane of a vector too.
// Right: 00000000
// REQUIRES: rocm-libraries && (llvm18 || llvm19 || llvm22)
// RUN: amd_needs amd-signed-zeros gfx1030 %s
// AMD-COUNT-2: v_sub{{(rev)?}}_f32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    float2 x = as_float2((uint2)(in[0], in[1])), y = (float2)(i + 1, i + 2);
    uint2 signs = as_uint2(((float2)(0.0f, 1.0f) - x) * y) >> 31;
    out[i] = signs.x + signs.y;
}
