// An unsigned index is a value less a sum with 3, and 2^32 - 3 is added to it.
// Right: e10f62a1
// REQUIRES: llvm15
// RUN: ptx_needs nvptx-indexes %s
// PTX-NOT: +17179869172]
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint a = (in[i] >> 28) + 3, b = (in[i + 1] >> 25) ^ 300;
    out[i + 256] = a;
    out[i + 512] = b;
    out[i] = in[b - a];
}
