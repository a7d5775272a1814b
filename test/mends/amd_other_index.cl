// As amd_self_index.cl, for two arrays, and in the optimiser.
// Right: 9008964f
// REQUIRES: rocm-libraries
// RUN: clpipe --strict $rocm --arch=gfx906 --emit=hsaco --stop-after=optimise %s -o - | FileCheck %s
// CHECK: lshr i32 {{.*}}, 29
// CHECK: store i32 %
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint a[8], b[8];
    for (int j = 0; j < 8; j++) a[j] = in[i + j], b[j] = in[i + j + 8] >> 29;
    b[in[i] & 7] = 1; b[in[i + 1] & 7] = 2;
    out[i] = a[b[i & 7]];
}
