// ROCm 5.2 cuts an integer to a short before it rounds that to a half.
// Right: 13ddf000 -cl-ext=+cl_khr_fp16
// REQUIRES: rocm-libraries
// RUN: clpipe --strict $rocm --arch=gfx906 -c --emit=hsaco --stop-after=optimise --passes=amd-conversions -cl-ext=+cl_khr_fp16 %s | FileCheck %s
// CHECK: call {{.*}} @_Z17convert_float_rtzi(
// CHECK-NEXT: call {{.*}} @_Z16convert_half_rtzf(
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    out[i] = as_ushort(convert_half_rtz((int)(in[i] >> 1 | 0x10000)));
}
