// v_perm takes the sign bytes of an arithmetic shift for zeros.
// Right: 35ca7310
// REQUIRES: rocm-libraries && (llvm18 || llvm19 || llvm22)
// RUN: amd_needs amd-sign-bytes gfx1030 %s
// AMD-NOT: v_perm_b32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    out[i] = ((int)in[i] >> 24) | (in[i + 1] << 8);
    out[i + 256] = ((int)in[i] >> 8) | (in[i + 1] << 24);
    out[i + 512] = ((int)in[i] >> 16) | (in[i + 2] << 16);
}
