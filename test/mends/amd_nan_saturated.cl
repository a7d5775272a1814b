// ROCm's conversions that saturate give the least value for a NaN, and not 0.
// Right: 00000000
// REQUIRES: rocm-libraries
// RUN: clpipe --strict $rocm --arch=gfx906 --emit=hsaco --stop-after=builtins %s -o - | FileCheck %s
// CHECK: fcmp ord float
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    out[i] = (uint)convert_int_sat(as_float(in[i] | 0x7fc00000)) >> 31;
}
