// For small code the back end calls memset, which it cannot do for private memory.
// Right: b1651516
// REQUIRES: rocm-libraries && llvm15
// RUN: amd_needs amd-size-goals gfx906 %s -Os
// AMD: s_endpgm
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0), a[200] = {in[i]};
    a[in[i + 1] % 200] = 5;
    out[i] = a[in[i + 2] % 200];
}
