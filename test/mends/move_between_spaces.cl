// A memmove from global to local memory is lost for NVIDIA. LLVM 15 crashes on it for AMD.
// Right: c2fe79bf
// REQUIRES: rocm-libraries
// RUN: ptx_needs nvptx-moves %s -O0
// RUN: [ $llvm != 15 ] || amd_needs amd-moves gfx906 %s -O0
// PTX: st.shared.{{.}}8
// AMD: ds_write_b8
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    local uint l[64 * 8];
    local uint *p = l + get_local_id(0) * 8;
    uint n = (in[i] >> 29) + 1;
    __builtin_memmove(p, in + i, n * 4);
    out[i] = p[0] + p[n - 1];
}
