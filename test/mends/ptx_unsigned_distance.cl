// LLVM 22 takes abs(a - b) for the distance of unsigned numbers whose order it knows.
// Right: a1dfd0c5
// REQUIRES: llvm22
// RUN: ptx_needs nvptx-distances %s -O0
// PTX-NOT: abs.s
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ushort4 small = convert_ushort4(as_uchar4(in[i]));
    vstore4(abs_diff(small, (ushort4)0xc8f6), i, (global ushort *)out);
    uint high = in[i] | 0xffff0000, low = in[i + 1] & 255;
    out[i + 512] = high > low ? high - low : low - high;
    uint4 highs = vload4(i, in) | 0xffff0000, lows = vload4(i + 1, in) & 255;
    vstore4(highs > lows ? highs - lows : lows - highs, i + 256, out);
}
