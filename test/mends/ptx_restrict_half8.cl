// The back end crashes where it widens a half8 that it has read through a restrict pointer.
// Right: cf74a000 -cl-ext=+cl_khr_fp16
// REQUIRES: llvm15
// RUN: ptx_needs nvptx-half-loads %s -cl-ext=+cl_khr_fp16
// PTX: ld.global.nc
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *out, global const uint *restrict in)
{
    uint i = get_global_id(0);
    ((global float8 *)out)[i] = fmax(convert_float8(((global const half8 *)in)[i]), 1.0f);
}
