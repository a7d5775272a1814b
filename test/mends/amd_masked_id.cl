// A local id under a mask that differs is taken to be the same for a wave of 32.
// Right: b805e000
// REQUIRES: rocm-libraries && (llvm18 || llvm19 || llvm22)
// RUN: amd_needs amd-masked-ids gfx1030 %s
// AMD: s_cbranch_execz
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint m = (uint)get_local_id(0) & (in[i] << 5);
    if (m) out[i] = 5; else out[i + 256] = in[m + 1];
}
