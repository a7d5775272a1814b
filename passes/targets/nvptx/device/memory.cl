// Fences, and the 64-bit atomics that libclc lacks.
#include "device.h"

// libclc's fences hold only within a group, and programs rely on a global one holding between them.
BUILTIN void mem_fence(cl_mem_fence_flags flags)
{
    if (flags & CLK_GLOBAL_MEM_FENCE)
        __nvvm_membar_gl();
    else
        __nvvm_membar_cta();
}
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { barrier(flags); }

#define BINARY(name, builtin, space, T) \
    BUILTIN T atom_##name(volatile space T *p, T value) { return builtin(p, value); }
// Clang has no 64-bit builtin for these two.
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
