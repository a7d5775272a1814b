// A quotient of floats is one too large for a dividend of more than 22 bits.
// Right: ab4a2365
// REQUIRES: rocm-libraries
// RUN: amd_needs amd-dividends gfx906 %s
// AMD-NOT: v_cmp_ge_f32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint a = (in[0] + 0xe3170d + i * 0xc32) & 0xffffff, b = (in[0] + 0xc32) & 0xffffff;
    out[i] = a / b;
    uint d = (in[i] & 0x3ff) + 3, n = (0x7fffff / d * d - 1) & 0x7fffff;
    out[i + 256] = n / d;
}
