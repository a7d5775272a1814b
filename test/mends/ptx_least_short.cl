// ptxas 13.0 gives 32768 for the least short, negated and widened.
// Right: 5f83403e
// RUN: ptx_needs nvptx-assembler %s
// PTX-NOT: {{neg|abs}}.s16
// PTX: not.b16 t,
// PTX-NOT: {{neg|abs}}.s16
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    short2 s = as_short2(in[i] & 0x80018001);
    ((global int2 *)out)[i] = convert_int2(as_short2(-as_ushort2(s)));
    out[i + 512] = (short)abs(s.y);
}
