// (v.y, 0) | (0, v.x) is taken for v.
// Right: 0c472000
// REQUIRES: rocm-libraries && llvm22
// RUN: amd_needs amd-ors gfx1030 %s
// AMD: global_load_dwordx2 [[PAIR:v.[0-9:]+.]],
// AMD-NOT: global_store_dwordx2 {{.*}}, [[PAIR]], off
// AMD: global_load_dwordx2
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint2 v = ((global const uint2 *)in)[i];
    ((global uint2 *)out)[i] = (uint2)(v.y, 0) | (uint2)(0, v.x);
    ulong u = ((global const ulong *)in)[i + 300];
    ((global ulong *)out)[i + 256] = u >> 32 | u << 32;
    ((global ulong *)out)[i + 512] = as_ulong((uint2)(v.y, 0)) | as_ulong((uint2)(0, v.x));
}
