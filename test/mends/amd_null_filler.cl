// Clang 15 fills the rest of this array from a constant, through a cast that is not valid.
// Right: 0857784a
// REQUIRES: rocm-libraries
// RUN: amd_assembly gfx906 %s -O0 | FileCheck %s
// CHECK: .long -1
typedef struct { local int *place; int count; } Entry;
kernel void k(global uint *out, global const uint *in)
{
    local int table[4];
    Entry list[3] = {{table, 1}};
    out[get_global_id(0)] = !list[in[get_global_id(0)] % 3].place;
}
