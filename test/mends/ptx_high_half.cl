// For sm_90, ptxas 13.0 takes the low half of a widened short for its high half.
// Right: 5f289a42
// REQUIRES: llvm22
// RUN: ptx_needs nvptx-assembler %s -O0
// PTX: mov.b32 {{.*}}, [[HIGH:%rs[0-9]+]]}, [[WHOLE:%r[0-9]+]];
// PTX-NEXT: shr.u32 t, [[WHOLE]], 16; cvt.u16.u32 [[HIGH]], t;
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    short x = ((global const short *)in)[i];
    out[i] = mad_hi(x, (short)1, (short)in[i + 1]) * 2;
}
