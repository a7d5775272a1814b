// A constant half is printed as a double, which ptxas takes for 0.
// Right: f47bc000 -cl-ext=+cl_khr_fp16
// RUN: ptx_needs nvptx-scalars %s -cl-ext=+cl_khr_fp16
// PTX: .b8 H$[2] = {0, 62};
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
constant half H = 1.5h, G = 2.5h;
__attribute__((noinline)) float get(constant half *p) { return *p; }
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    out[i] = 10 * get(in[i] & 1 ? &H : &G);
}
