// The test of a 64-bit count is dropped, and the count is cut to 32 bits.
// Right: c1a1e8ed
// REQUIRES: llvm22
// RUN: ptx_needs nvptx-guarded-shifts %s
// PTX: setp.lt.u64
__attribute__((noinline)) ulong shift(ulong x, ulong n) { return n < 64 ? x << n : 0; }
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ulong n = upsample(in[i + 1] >> 30, in[i + 2] >> 27);
    ((global ulong *)out)[i] = shift(in[i], n);
}
