// A long vector of halves is loaded and widened, and is read as if it held floats.
// Right: d1686000 -cl-ext=+cl_khr_fp16
// REQUIRES: llvm15 || llvm18 || llvm19
// RUN: ptx_needs nvptx-half-loads %s -cl-ext=+cl_khr_fp16
// PTX-COUNT-16: cvt.f32.f16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ((global float16 *)out)[i] = fmax(convert_float16(((global const half16 *)in)[i]), 1.0f);
}
