/* Finds the loads that PoCL 7.1 would repeat after their memory has changed.
 *
 * PoCL cuts a kernel into regions at each barrier, and at loops that all work-items run alike. It
 * runs one region for every work-item before the next. A value that a later region needs is saved,
 * unless it is a short expression: that is computed again where it is used, loads and all. So in
 *
 *     x = shared[i];  barrier(CLK_LOCAL_MEM_FENCE);  shared[j] = 0;  out[i] = x;
 *
 * PoCL may load shared[i] at the last statement, after the store. Such a load is called *held*. */
#ifndef PASSES_SPIRV_HELD_LOADS_H
#define PASSES_SPIRV_HELD_LOADS_H

#include "ir/ir.h"

/* Returns the held loads, in a list that the caller frees. `function` must be as PoCL sees it:
 * helpers with barriers inlined, and variables made values. Two arguments of a kernel are taken to
 * be different buffers. */
ir_values held_loads_find(LLVMValueRef function);

#endif
