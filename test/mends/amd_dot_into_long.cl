// Products of bytes become v_dot4, although they are added to a long.
// Right: 4c6e3e85
// REQUIRES: rocm-libraries && (llvm18 || llvm19 || llvm22)
// RUN: amd_needs amd-dot-products,amd-narrow-products gfx1030 %s
// AMD-NOT: v_dot4
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uchar4 a = ((global const uchar4 *)in)[i], b = ((global const uchar4 *)in)[i + 1];
    ulong s = ((global const ulong *)in)[i + 300];
    s += (ulong)a.x * b.x; s += (ulong)a.y * b.y; s += (ulong)a.z * b.z; s += (ulong)a.w * b.w;
    out[i] = s >> 32; out[i + 256] = s;
}
