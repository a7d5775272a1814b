// An element of a private array is the index into it, and is deleted before that use.
// Right: 7498246c
// REQUIRES: rocm-libraries
// RUN: amd_needs amd-loaded-indexes gfx906 %s -O0
// AMD-COUNT-2: global_load_dword v
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    long next[4];
    for (int j = 0; j < 4; j++) next[j] = (in[i + j] >> 9) % 4;
    out[i] = next[next[next[in[i + 4] % 4]]];
}
