// x stands in for the constant that it is neither under nor over, although it is a NaN.
// Right: 29300000
// REQUIRES: rocm-libraries && llvm22
// RUN: amd_needs amd-compared-constants gfx1030 %s
// AMD: v_cndmask_b32{{.*}}0x40600000
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    float x = as_float(in[i] | (i & 1 ? 0x7fc00000 : 0)), y = i;
    out[i] = as_uint(x < 3.5f || x > 3.5f ? y : 3.5f);
}
