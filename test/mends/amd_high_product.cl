// The high half of an unsigned product comes from a signed instruction.
// Right: 97d53f12
// REQUIRES: rocm-libraries && (llvm15 || llvm18)
// RUN: amd_needs amd-factors gfx906 %s
// AMD-NOT: v_mul_hi_i32_i24
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint a = (int)in[i] >> 8, b = (int)in[i + 1] >> 8;
    ulong p = (ulong)a * b;
    out[i] = p >> 32; out[i + 256] = p;
    out[i + 512] = ((ulong)(uint)(short)in[i + 2] * 0xfffffff0u) >> 20;
    ulong q = (ulong)(long)(short)in[i + 3] * (((global const ulong *)in)[i] | 0xffffff00u);
    out[i + 768] = q >> 32 ^ q;
    out[i + 1024] = mul_hi((ulong)(long)(short)in[i + 4], (ulong)(long)(short)in[i + 5]);
}
