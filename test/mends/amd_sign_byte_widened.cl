// v_perm takes the sign bytes of a widened char for other bytes.
// Right: 220e6240
// REQUIRES: rocm-libraries && (llvm18 || llvm19 || llvm22)
// RUN: amd_needs amd-sign-bytes gfx1030 %s
// AMD: a zero that hides signs
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint y = in[i], b = y & 127; int s = (char)(b * b);
    out[i] = ((uint)s >> 16 & 255) | (y & 0xff00) | (s & 0xff0000) | (y & 0xff000000);
}
