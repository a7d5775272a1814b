// A lane of a swizzle that makes eight lanes of three is taken to be undefined.
// Right: 93d24440
// REQUIRES: llvm22
// RUN: ptx_needs nvptx-swizzles %s -O0
// PTX: ld.global
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ushort3 three = convert_ushort3(((global const uint3 *)in)[i]);
    ((global uchar *)out)[i] = convert_uchar8(three.s01020110).s5;
}
