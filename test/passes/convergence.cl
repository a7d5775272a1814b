// Work-items meet where the source has them meet, in every pipeline and form.
// RUN: for level in 1 2 3 s z; do
// RUN:   clpipe --strict -cl-std=CL2.0 -cl-ext=+cl_khr_subgroups -O$level %s -o k.ll 2>warnings
// RUN:   not grep skipped warnings
// RUN:   FileCheck %s <k.ll
// RUN: done
// RUN: clpipe --strict -cl-std=CL2.0 -cl-ext=+cl_khr_subgroups %s -o k.ll --passes='default<O3>,function(simplifycfg<hoist-common-insts;sink-common-insts;no-keep-loops>,jump-threading,gvn-sink,gvn-hoist,newgvn,irce)' 2>warnings
// RUN: FileCheck %s <k.ll
// RUN: grep 'gvn-sink is skipped where there are barriers' warnings
// RUN: grep 'irce is skipped' warnings
// RUN: not grep -e clpipe.pin -e peeled k.ll

// Each loop stays one loop, or two stay two.
// RUN: for level in 1 2 3 s z; do
// RUN:   clpipe --strict -O$level --stats %cases/barrier_threaded_loop.cl 2>stats
// RUN:   grep -E 'loops +1 +1$' stats
// RUN: done
// RUN: clpipe --strict -DNEST --stats %s 2>stats
// RUN: grep -E 'loops +2 +2$' stats

// An object's imports may hold a barrier.
// RUN: clpipe --strict -DIMPORT -c %s -o k.ll
// RUN: sed -n '/^define.*@k(/,/^}/p' k.ll | occurs 2 'call .*@elsewhere'

// Calls that are not collective are still merged.
// RUN: clpipe --strict -DPLAIN %s -o k.ll
// RUN: occurs 1 'call .*@bump' k.ll
// RUN: not grep nomerge k.ll

// On NVIDIA a barrier is an intrinsic, and a function with one still changes local memory.
// RUN: clpipe --strict -DSHARED %s -o k.ptx
// RUN: FileCheck --check-prefix=PTX %s <k.ptx

__attribute__((noinline)) void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }

#if defined NEST
kernel void k(global volatile uint *p)
{
    for (;;) {
        while (p[get_global_id(0)])
            ;
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (p[0] == 7)
            break;
    }
}
#elif defined IMPORT
void elsewhere(void);
kernel void k(global uint *p)
{
    if (p[get_global_id(0)]) { p[1] = 1; elsewhere(); } else { p[2]++; elsewhere(); }
}
#elif defined PLAIN
__attribute__((noinline)) void bump(global uint *p) { p[*p]++; }
kernel void k(global uint *p)
{
    if (p[get_global_id(0)]) { p[1] = 1; bump(p); } else { p[2]++; bump(p); }
    atomic_inc(p);
}
#elif defined SHARED
// PTX-LABEL: .entry k
// PTX: call.uni
// PTX: ld.shared
// PTX: call.uni
// PTX: call.uni
// PTX: ld.shared
kernel void k(global uint *p)
{
    local uint job;
    if (get_local_id(0) == 0)
        job = p[0];
    meet();
    uint first = job;
    meet();
    if (get_local_id(0) == 1)
        job = p[1];
    meet();
    p[get_global_id(0)] = first + 3 * job;
}
#else
// CHECK-LABEL: define {{.*}}hoisted(
// CHECK-COUNT-2: call {{.*}}sub_group_reduce_add
kernel void hoisted(global uint *p)
{
    uint x = p[get_global_id(0)];
    if (x & 1)
        p[get_global_id(0)] = sub_group_reduce_add(x) * 3;
    else
        p[get_global_id(0) + 1] ^= sub_group_reduce_add(x);
}

// CHECK-LABEL: define {{.*}}sunk(
// CHECK-COUNT-2: call {{.*}}@meet
kernel void sunk(global uint *p)
{
    if (p[get_global_id(0)]) { p[1] = 1; meet(); } else { atomic_inc(p); meet(); }
}

// CHECK-LABEL: define {{.*}}copies(
// CHECK-COUNT-2: call {{.*}}async_work_group
kernel void copies(global uint *p, local uint *t)
{
    event_t done;
    if (p[0]) done = async_work_group_copy(t, p, 4, 0); else done = async_work_group_copy(t, p, 4, 0);
    wait_group_events(1, &done);
}

// Those that take the first branch join the rest before the second, so the barrier has one way in.
// CHECK-LABEL: define {{.*}}joined(
// CHECK: {{; preds = %[0-9a-z_.]+[[:space:]]+(tail )?call .*barrier}}
kernel void joined(global uint *p, int wanted)
{
    if (get_local_id(0) == 0) {
        if (wanted)
            atomic_inc(p);
        else
            atomic_dec(p + 1);
    }
    if (wanted)
        barrier(CLK_GLOBAL_MEM_FENCE);
}
#endif
