// A division by zero in one lane must leave the others right.
// Right: c440ec48
// RUN: clpipe --strict %s --emit=ptx -o - | FileCheck %s
// CHECK: {{div|mul.hi}}
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    int4 quotient = as_int4(vload4(i, in)) / (int4)(3, 7, 0, 11);
    out[i] = quotient.x + quotient.y + quotient.w;
}
