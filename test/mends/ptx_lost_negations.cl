// For sm_90, ptxas 13.0 loses the negation in each of these, or its borrow.
// Right: 760c9e68
// RUN: ptx_needs nvptx-assembler %s
// PTX: not.b32 t,
// PTX: not.b64 t,
// RUN: [ $llvm != 22 ] || clpipe --strict -O0 %s --emit=ptx -o - | occurs 2 'not.b64 t,'
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    int x = in[i] >> 1, y = in[i + 1], z = in[i + 2];
    ulong wide = ((global const ulong *)in)[i];
    global ulong *longs = (global ulong *)out + i;
    out[i + 1024] = min(min(-x, y), z);
    longs[0] = (wide >> 57) - (wide << 7);
    longs[256] = (long)((in[i + 5] & 0xffff) / 0xff81u) - (long)(in[i + 6] >> 31);
}
