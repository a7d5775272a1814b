// The back end cannot write a comparison that gives two shorts.
// Right: 2efd69c0
// REQUIRES: llvm18 || llvm19
// RUN: ptx_needs nvptx-comparisons %s
// PTX: setp.gt.u16
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ushort2 a = ((global const ushort2 *)in)[i], b = ((global const ushort2 *)in)[i + 256];
    ((global short4 *)out)[i] = (a > b).s0101;
}
