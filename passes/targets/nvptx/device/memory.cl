// Fences, barriers, and the 64-bit atomics that libclc lacks. PTX has three fences: membar.cta holds
// within a work-group, membar.gl within the device, and membar.sys within the whole system.
#include "device.h"

// libclc's fences hold only within a group, but programs rely on a global fence holding between groups.
BUILTIN void mem_fence(cl_mem_fence_flags flags)
{
    if (flags & CLK_GLOBAL_MEM_FENCE)
        __nvvm_membar_gl();
    else
        __nvvm_membar_cta();
}
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }

// OpenCL C 2.0's fences and barriers. These two types must keep OpenCL's names, since those are a part
// of the builtins' mangled names.
typedef enum {
    SCOPE_GROUP = __OPENCL_MEMORY_SCOPE_WORK_GROUP,
    SCOPE_DEVICE = __OPENCL_MEMORY_SCOPE_DEVICE,
    SCOPE_ALL_DEVICES = __OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES,
} memory_scope;
typedef enum {
    RELAXED = __ATOMIC_RELAXED,
    ACQUIRE = __ATOMIC_ACQUIRE,
    RELEASE = __ATOMIC_RELEASE,
    SEQUENTIAL = __ATOMIC_SEQ_CST,
} memory_order;
#define PIECE __attribute__((always_inline))

PIECE static void fence(uint scope)
{
    if (scope == SCOPE_ALL_DEVICES)
        __nvvm_membar_sys();
    else if (scope == SCOPE_DEVICE)
        __nvvm_membar_gl();
    else
        __nvvm_membar_cta();
}
PIECE static bool acquires(uint order) { return order != RELAXED && order != RELEASE; }

// ../atomics.c calls these before and after each atomic access. The first releases, and the second
// acquires, if the order asks for that.
PIECE void __fence_before(uint scope, uint order)
{
    if (order != RELAXED && order != ACQUIRE)
        fence(scope);
}
PIECE void __fence_after(uint scope, uint order, uint order_of_failure)
{
    if (acquires(order) || acquires(order_of_failure))
        fence(scope);
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    if (order != RELAXED)
        fence(flags == CLK_LOCAL_MEM_FENCE ? SCOPE_GROUP : scope);
}

// A barrier itself orders memory among the work-items that wait at it, so only a wider scope needs
// fences. `wait` is the statement that waits.
#define BARRIER(name, wait)                                                                   \
    BUILTIN void name(cl_mem_fence_flags flags) { wait; }                                     \
    BUILTIN void name(cl_mem_fence_flags flags, memory_scope scope)                           \
    {                                                                                         \
        bool is_wide = flags & ~CLK_LOCAL_MEM_FENCE &&                                        \
                       (scope == SCOPE_DEVICE || scope == SCOPE_ALL_DEVICES);                 \
        if (is_wide)                                                                          \
            fence(scope);                                                                     \
        wait;                                                                                 \
        if (is_wide)                                                                          \
            fence(scope);                                                                     \
    }
BARRIER(work_group_barrier, barrier(flags))
BARRIER(sub_group_barrier, __nvvm_bar_warp_sync(0xffffffff))

// The atom_ functions of cl_khr_int64_base_atomics and cl_khr_int64_extended_atomics.
#define BINARY(name, builtin, space, T) \
    BUILTIN T atom_##name(volatile space T *p, T value) { return builtin(p, value); }
// Clang has no 64-bit builtin for min and max, so they compare and swap until that succeeds.
#define EXTREME(name, space, T)                                                          \
    BUILTIN T atom_##name(volatile space T *p, T value)                                  \
    {                                                                                    \
        T old = *p, seen;                                                                \
        while ((seen = __sync_val_compare_and_swap(p, old, name(old, value))) != old)    \
            old = seen;                                                                  \
        return old;                                                                      \
    }
#define ATOMICS(space, T)                                                                     \
    BINARY(add, __sync_fetch_and_add, space, T) BINARY(sub, __sync_fetch_and_sub, space, T)   \
    BINARY(and, __sync_fetch_and_and, space, T) BINARY(or, __sync_fetch_and_or, space, T)     \
    BINARY(xor, __sync_fetch_and_xor, space, T) BINARY(xchg, __sync_swap, space, T)           \
    EXTREME(min, space, T) EXTREME(max, space, T)                                             \
    BUILTIN T atom_inc(volatile space T *p) { return atom_add(p, (T)1); }                     \
    BUILTIN T atom_dec(volatile space T *p) { return atom_sub(p, (T)1); }                     \
    BUILTIN T atom_cmpxchg(volatile space T *p, T expected, T value)                          \
    {                                                                                         \
        return __sync_val_compare_and_swap(p, expected, value);                               \
    }

ATOMICS(global, long)
ATOMICS(global, ulong)
ATOMICS(local, long)
ATOMICS(local, ulong)
