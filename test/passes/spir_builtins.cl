// Builtins that PoCL 3.1 gets wrong from SPIR are respelled, split, or recorded as a need.
// RUN: clpipe --strict %s -o k.ll
// RUN: FileCheck %s --implicit-check-not=atom_add --implicit-check-not=half_sin <k.ll
// CHECK: call {{.*}}@_Z10atomic_add
// CHECK-COUNT-2: call {{.*}}@_Z6remquoDv8_f
// CHECK: call {{.*}}@_Z12vstore_half3
// RUN: clpipe --strict %s -o k.bc
// RUN: says builtin:mem_fence clpipe inspect k.bc

kernel void k(global int *n, global float16 *v, global int16 *q)
{
    atom_add(n, half_sin(v->x));
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    v[0] = remquo(v[1], v[2], q);
    vstorea_half3(v->xyz, 1, (global half *)n);
}
