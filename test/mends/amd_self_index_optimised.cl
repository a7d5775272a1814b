// As amd_self_index.cl, in the optimiser.
// Right: 9b98b5e7
// REQUIRES: rocm-libraries
// RUN: amd_assembly gfx906 %s | FileCheck %s
// CHECK: global_load_dword
// CHECK: global_store_dword
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0), next[8];
    for (int j = 0; j < 8; j++)
        next[j] = in[i + j] >> 29;
    out[i] = next[next[i & 7]];
}
