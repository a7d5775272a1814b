// At -Oz, a division by a constant goes through floats too.
// Right: ebd870c7
// REQUIRES: rocm-libraries && !llvm15
// RUN: amd_needs amd-dividends,amd-factors gfx906 %s -Oz
// AMD-NOT: v_cmp_ge_f32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    out[i] = (uint)(short)in[i] / 7u;
}
