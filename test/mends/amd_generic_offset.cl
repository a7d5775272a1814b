// A generic pointer that lies before local memory gets its offset from the instruction, too late.
// Right: 3e4ee000 -cl-std=CL2.0
// REQUIRES: rocm-libraries && (llvm15 || llvm18 || llvm19)
// RUN: amd_needs amd-generic-offsets gfx906 %s -cl-std=CL2.0
// AMD-NOT: flat_load_dword {{.*}} offset:
__attribute__((noinline)) uint at(uint *p, int j) { return p[64 - j]; }
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    local uint s[65];
    s[get_local_id(0) + 1] = in[i]; barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = at(s, get_local_id(0)) + at(out + 1000, 3);
}
