// After an index of a - b, the same is used for (long)b - (long)a.
// Right: 430275e5
// REQUIRES: rocm-libraries && llvm15
// RUN: ptx_needs nvptx-differences %s
// RUN: amd_needs amd-differences gfx906 %s
// PTX: sub.s64
// AMD: v_subb_co_u32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    int a = in[i], b = in[i] ^ in[i + 1] >> 24;
    out[i] = (in + 1024)[a - b];
    ((global long *)out)[i + 256] = (long)b - (long)a;
}
