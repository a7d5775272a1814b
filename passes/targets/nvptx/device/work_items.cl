// The work-item functions, such as get_global_id. The driver splits a large grid into several
// launches, so the hardware's registers tell only the place within one launch. The driver passes the
// rest in the envreg registers, which libclc does not read:
//
//     0 to 2    the launch's first group, in x, y and z
//     3 to 5    its first global id, with the global offset
//     6 to 8    the number of groups in the whole grid
//     9         the number of dimensions
#include "device.h"

#define REGISTER(name) __nvvm_read_ptx_sreg_##name
#define ENVREG(n) PURE uint REGISTER(envreg##n)(void) __asm("llvm.nvvm.read.ptx.sreg.envreg" #n);
ENVREG(0) ENVREG(1) ENVREG(2) ENVREG(3) ENVREG(4) ENVREG(5) ENVREG(6) ENVREG(7) ENVREG(8) ENVREG(9)

// Defines a function that reads one of three registers, or gives `otherwise` past the third dimension.
#define BY_DIMENSION(function, x, y, z, otherwise)                                   \
    __attribute__((always_inline)) static size_t function(uint d)                    \
    {                                                                                \
        return (uint)(d == 0 ? REGISTER(x)() : d == 1 ? REGISTER(y)() : d == 2 ? REGISTER(z)() : otherwise); \
    }

// To the hardware, a work-item is a thread, and a work-group is a block.
BY_DIMENSION(thread, tid_x, tid_y, tid_z, 0)
BY_DIMENSION(threads, ntid_x, ntid_y, ntid_z, 1)
BY_DIMENSION(block, ctaid_x, ctaid_y, ctaid_z, 0)
BY_DIMENSION(first_group, envreg0, envreg1, envreg2, 0)
BY_DIMENSION(first_id, envreg3, envreg4, envreg5, 0)
BY_DIMENSION(groups, envreg6, envreg7, envreg8, 1)

BUILTIN uint get_work_dim(void) { return REGISTER(envreg9)(); }
BUILTIN size_t get_local_id(uint d) { return thread(d); }
BUILTIN size_t get_local_size(uint d) { return threads(d); }
BUILTIN size_t get_group_id(uint d) { return block(d) + first_group(d); }
BUILTIN size_t get_num_groups(uint d) { return groups(d); }
BUILTIN size_t get_global_id(uint d) { return threads(d) * block(d) + first_id(d) + thread(d); }
BUILTIN size_t get_global_size(uint d) { return groups(d) * threads(d); }
BUILTIN size_t get_global_offset(uint d) { return first_id(d) - first_group(d) * threads(d); }

// OpenCL C 2.0's functions. NVIDIA has no partial groups, so the enqueued size is the actual one.
BUILTIN size_t get_enqueued_local_size(uint d) { return threads(d); }
BUILTIN size_t get_local_linear_id(void)
{
    return (thread(2) * threads(1) + thread(1)) * threads(0) + thread(0);
}
BUILTIN size_t get_global_linear_id(void)
{
    size_t id = 0;
    for (uint d = 3; d-- > 0;)
        id = id * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    return id;
}
