// A short is shifted right by 8 and widened with zeros, and gets its sign instead.
// Right: cb8117d4
// REQUIRES: rocm-libraries
// RUN: amd_needs amd-sign-bytes gfx906 %s
// AMD-NOT: v_add_u32_sdwa {{.*}}sext(
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    short2 s = as_short2(in[i]) >> (short2)(8, 3);
    out[i] = (ushort)s.x ^ in[i + 1];
    short t = ((global const short *)in)[i] + (short)in[i + 9]; t >>= 8;
    out[i + 256] = (ushort)t + in[i + 2];
    out[i + 512] = (ushort)(char)(((global const ushort *)in)[i + 1] >> 8) ^ in[i + 3];
}
