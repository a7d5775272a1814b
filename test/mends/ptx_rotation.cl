// LLVM 15 and 18 do not take the count of a rotation of 64 bits modulo 64. LLVM 19 does, and must
// not get the same mend. Later ones rotate otherwise.
// Right: 9aa16284
// REQUIRES: llvm15 || llvm18 || llvm19
// RUN: [ $llvm = 19 ] || ptx_needs nvptx-rotations %s
// PTX: and.b32 {{.*}}amt2{{.*}} 63
// RUN: clpipe --strict %s --emit=ptx -o k.ptx
// RUN: occurs 1 'and.b32.*amt2.*63' k.ptx
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ((global ulong *)out)[i] = rotate(((global const ulong *)in)[i], (ulong)in[i + 600]);
}
