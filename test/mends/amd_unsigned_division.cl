// An unsigned dividend with many leading ones is taken for a small number.
// Right: 392a339c
// REQUIRES: rocm-libraries && (llvm15 || llvm18 || llvm19)
// RUN: amd_needs amd-dividends gfx906 %s
// AMD-NOT: v_cmp_ge_f32
kernel void k(global uint *out, global const uint *in)
{
    out[get_global_id(0)] = 0xfffffff9u % ((uint)get_local_id(0) + 1);
}
