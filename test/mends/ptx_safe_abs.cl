// An abs whose value is never the least stays one instruction.
// Right: bc54a581
// RUN: ptx_needs nvptx-abs %s
// PTX: abs.s32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    int difference = (int)(in[i] >> 8) - (int)(in[i + 1] >> 8);
    out[i] = difference < 0 ? -difference : difference;
}
