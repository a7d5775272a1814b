// libclc's vstore3 for shorts, which moves halves too, says that it writes no half.
// Right: 3c83a500 -cl-ext=+cl_khr_fp16
// RUN: clpipe --strict -cl-ext=+cl_khr_fp16 --emit=ptx --stop-after=builtins %s -o - | FileCheck %s
// CHECK: define {{.*}} @_Z7vstore3Dv3_t
// CHECK-NOT: !tbaa
// CHECK: ret void
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    half row[8];
    for (int j = 0; j < 8; j++)
        row[j] = j;
    vstore3((half3)(10, 20, i), i % 2, row + 1);
    for (int j = 0; j < 8; j++)
        out[i * 8 + j] = row[j];
}
