// A private address is negative until the instruction adds its offset.
// Right: 1b91c273
// REQUIRES: rocm-libraries && (llvm15 || llvm18 || llvm19)
// RUN: amd_needs amd-private-offsets gfx940 %s
// AMD-NOT: scratch_load_dword v{{[0-9]+}}, v{{.*}} offset:
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint a[300];
    for (uint j = 0; j < 300; j++) a[j] = in[i + j];
    int x = (int)in[i] >> 25;
    out[i] = a[x + 100] + 3 * a[200 - (i & 127) - in[0]];
}
