// The vstorea_half3 of ROCm, PoCL and Intel's CPU runtime writes a fourth half.
// Right: 053f0c00
// REQUIRES: rocm-libraries
// RUN: amd_assembly gfx906 %s | FileCheck %s
// CHECK-COUNT-2: global_store_short
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    float3 x = (float3)(i, in[i] & 255, -2);
    vstore2((uint2)0x12345678, i, out);
    vstore2((uint2)0x12345678, i + 256, out);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    vstorea_half3(x, i, (global half *)out);
    vstorea_half3_rtz(x, i + 256, (global half *)out);
}
