// Longs that are known to fit in 32 bits are divided as floats.
// Right: 29c636eb
// REQUIRES: rocm-libraries && llvm15
// RUN: amd_needs amd-dividends gfx906 %s
// AMD-NOT: v_cmp_ge_f32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    long total = (int)(2000000001u + i + in[0]), parts = (int)(3 + in[0]);
    out[i] = total / parts;
}
