// As ptx_lane_by_index.cl, for a vector in a private array.
// Right: 6102149d
// REQUIRES: llvm15 || llvm18 || llvm19
// RUN: ptx_needs nvptx-lanes %s
// PTX: ld.local.v4
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint4 a[4];
    for (int j = 0; j < 4; j++)
        a[j] = vload4(i + j, in);
    out[i] = a[in[i] >> 30][in[i + 1] >> 30];
}
