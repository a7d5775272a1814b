// -128 / -1 is cut to a char.
// Right: 7ab2bfc0
// REQUIRES: rocm-libraries
// RUN: amd_needs amd-dividends gfx906 %s -O0
// AMD-NOT: v_cmp_ge_f32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    out[i] = (char)(in[0] + 128 + (i >> 1)) / (char)(in[0] + 255 - (i & 1));
}
