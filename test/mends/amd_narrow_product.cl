// The masks of a 24-bit product are lost when it is added to a long.
// Right: e2bdaa18
// REQUIRES: rocm-libraries && (llvm18 || llvm19 || llvm22)
// RUN: amd_needs amd-narrow-products gfx1030 %s
// AMD-COUNT-2: 0xffffff
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ulong s = (ulong)(in[i] & 0xffffff) * (in[i + 1] & 0xffffff) + ((global const ulong *)in)[i + 300];
    out[i] = s >> 32; out[i + 256] = s;
}
