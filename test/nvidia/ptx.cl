// RUN: for level in 0 2; do
// RUN:   clpipe --strict -O$level --arch=sm_80 %s -o k.ptx; grep envreg3 k.ptx
// RUN: done
// RUN: FileCheck %s <k.ptx
// CHECK: .target sm_80, texmode_independent
// CHECK: .entry k(
// CHECK-NEXT: .ptr .global
// CHECK-NEXT: .ptr .const
// CHECK-NEXT: .ptr .shared
// CHECK: .reqntid 64, 1, 1
// CHECK-DAG: membar.gl
// CHECK-DAG: atom.global.add.u64
// CHECK-DAG: div.full.f32
// RUN: clpipe --strict -cl-fp32-correctly-rounded-divide-sqrt %s -o - --emit=ptx | grep div.rn.f32
// RUN: says ptx-sm80 clpipe inspect k.ptx

// RUN: echo 'kernel void k(global ulong *p) { *p = rotate(*p, p[1]); }' | clpipe --strict - -o - --emit=ptx | grep -E 'and.b32.*, 63;|shf\.'

// Images and samplers are parameters of their own kinds.
// RUN: clpipe --strict %S/../data/images.cl -o images.ptx
// RUN: for kind in tex surf sampler; do grep ".param .${kind}ref copy_f" images.ptx; done

// The limits hold here too.
// RUN: clpipe --strict -w -fno-unroll-loops %cases/unroll_nest.cl -o nest.ptx
// RUN: occurs 3 '"nounroll"' nest.ptx
// RUN: clpipe --strict -cl-std=CLC++ %kernels/hash.cl -o hash.ptx

__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global ulong *out, constant float *table, local float *scratch)
{
    scratch[get_local_id(0)] = table[0] / table[get_global_id(0)];
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atom_add(out, (ulong)scratch[0]);
}
