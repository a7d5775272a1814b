// OpenCL C 2.0's atomics and generic pointers, for 64 groups of 64. gpu_features.py has the
// values that `out` must get.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

enum { ROW = 16 };

// Each operation on a cell of its own, with every order and scope among them.
#define INTEGERS(T, space)                                                                       \
    __attribute__((overloadable, noinline)) void update(volatile space atomic_##T *cells, T x,   \
                                                        memory_scope scope)                      \
    {                                                                                            \
        atomic_fetch_add(cells, x);                                                              \
        atomic_fetch_sub_explicit(cells + 1, x, memory_order_relaxed);                           \
        atomic_fetch_or_explicit(cells + 2, x & 0x1248, memory_order_acquire, scope);            \
        atomic_fetch_xor_explicit(cells + 3, x, memory_order_release, scope);                    \
        atomic_fetch_min_explicit(cells + 4, x, memory_order_acq_rel, scope);                    \
        atomic_fetch_max_explicit(cells + 5, x, memory_order_seq_cst, scope);                    \
        T seen = atomic_load(cells + 6);                                                         \
        while (!atomic_compare_exchange_weak(cells + 6, &seen, seen ^ x)) {                      \
        }                                                                                        \
        atomic_fetch_xor(cells + 7, x);                                                          \
        atomic_fetch_and(cells + 7, (T)0);                                                       \
    }
INTEGERS(int, generic)
INTEGERS(uint, generic)
INTEGERS(long, generic)
INTEGERS(ulong, generic)

#define IN_BOTH_SPACES(T, row)                                                                   \
    local atomic_##T shared_##T[8];                                                              \
    if (lid < 8)                                                                                 \
        atomic_init(shared_##T + lid, 0);                                                        \
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);                            \
    update((global atomic_##T *)(out + row * ROW), (T)x, memory_scope_device);                   \
    update(shared_##T, (T)x, memory_scope_work_group);                                           \
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);         \
    if (id < 8)                                                                                  \
        ((global T *)(out + row * ROW + 8))[id] = atomic_load_explicit(shared_##T + id, memory_order_relaxed);

#define COUNT(T, cell)                                                                           \
    for (T seen = 0; !atomic_compare_exchange_strong_explicit(                                   \
             (global atomic_##T *)(cell), &seen, seen + 1, memory_order_acq_rel,                 \
             memory_order_acquire, memory_scope_device);) {                                      \
    }

// A digit for each query, and one for what builtins then write and read through the pointer.
__attribute__((noinline)) ulong ask(float *p)
{
    half whole;
    fract(7.5f, p);
    vstore2((float2)(*p, modf(1.5h, &whole)), 0, p);
    return (to_global(p) != NULL) + (to_local(p) != NULL) * 10 + (to_private(p) != NULL) * 100 +
           (get_fence(p) == CLK_LOCAL_MEM_FENCE) * 1000 + (ulong)(vload2(0, p).x + whole) * 10000;
}

kernel void k(global ulong *out, global const ulong *in)
{
    uint id = get_global_id(0), lid = get_local_id(0);
    ulong x = in[id];
    IN_BOTH_SPACES(int, 0)
    IN_BOTH_SPACES(uint, 1)
    IN_BOTH_SPACES(long, 2)
    IN_BOTH_SPACES(ulong, 3)

    global ulong *rest = out + 4 * ROW;
    if (lid == 0) {
        COUNT(float, rest)
        COUNT(double, rest + 1)
        // A lock, whose orders must carry a plain variable from group to group.
        while (atomic_flag_test_and_set_explicit((global atomic_flag *)(rest + 2), memory_order_acquire)) {
        }
        rest[3] += id;
        atomic_flag_clear_explicit((global atomic_flag *)(rest + 2), memory_order_release);
    }
    if (id == 0) {
        atomic_store((global atomic_double *)(rest + 4), 2.0);
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_all_svm_devices);
        rest[5] = atomic_exchange((global atomic_double *)(rest + 4), 3.0);
    }
    local float in_local[2];
    float in_private[2];
    if (id == 0) {
        rest[6] = ask((global float *)(rest + 9));
        rest[7] = ask(in_local);
        rest[8] = ask(in_private);
        rest[9] = 0;
    }
}
