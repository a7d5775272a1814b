// 16 bytes are loaded as four words, although their address is odd.
// Right: 762ab360
// REQUIRES: llvm18 || llvm19
// RUN: ptx_needs nvptx-byte-loads %s
// PTX-NOT: ld.global.v4
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ((global uchar16 *)out)[i] = vload16(i, (global const uchar *)in + 1);
}
