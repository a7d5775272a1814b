// INT_MIN / -1, as longs, is cut to an int.
// Right: 7e6f6bdf
// REQUIRES: rocm-libraries
// RUN: amd_needs amd-dividends gfx906 %s
// AMD: a zero that hides dividends
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    long q = (long)(int)(in[0] + 0x80000000u + i) / (long)(int)(in[0] - 1);
    out[i] = q >> 16;
}
