// The pair of shorts (-1, 0) is written as -1, which the GPU reads as (-1, -1).
// Right: a5e63130
// REQUIRES: rocm-libraries && llvm15
// RUN: amd_needs amd-short-pairs gfx906 %s
// AMD-NOT: v_pk_{{.*}}, -{{[1-3]}}
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ((global ushort2 *)out)[i] = ((global const ushort2 *)in)[i] + (ushort2)(1, 0);
    ((global short2 *)out)[i + 256] = max(((global const short2 *)in)[i + 1], (short2)(-1, 0));
    ((global short4 *)out)[i + 256] = ((global const short4 *)in)[i] * (short4)(0, -3, -2, 0);
}
