// The debug data names a local variable by a symbol that the code object lacks.
// Right: 47639000 -g
// REQUIRES: rocm-libraries && llvm15
// RUN: amd_needs amd-local-places gfx906 %s -g
// AMD-NOT: .quad k.table
kernel void k(global uint *out, global const uint *in)
{
    volatile local uint table[64];
    table[get_local_id(0)] = in[get_global_id(0)];
    out[get_global_id(0)] = table[get_local_id(0)];
}
