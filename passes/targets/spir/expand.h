/* In a portable form a builtin is a call, which the driver resolves. So clpipe's optimiser cannot
 * see what min(x, n) or mad24(y, step, x) computes. Nor can the vectoriser of Intel's CPU runtime:
 * in SPIR and SPIR-V it takes each such call to differ between work-items, and then masks the loops
 * and gathers the loads that depend on it.
 *
 * These passes, which stand around a level's preset, turn simple builtins into instructions that
 * give the same bits. Where OpenCL leaves a result to the implementation, they need the device's
 * profile to say what its driver does. */
#ifndef PASSES_SPIR_EXPAND_H
#define PASSES_SPIR_EXPAND_H

#include "ir/ir.h"

/* simple_builtins.c. Expands min and max of integers, and conversions between integers, for which
 * no device has a better way than those instructions. */
void pass_expand_for_any_device(LLVMModuleRef module);
/* simple_builtins.c. Expands the builtins for which only a GPU may have a better way. */
void pass_expand_for_cpu(LLVMModuleRef module);
/* simple_builtins.c. Turns a * b + c and mad into fma. */
void pass_fuse_multiply_adds(LLVMModuleRef module);

/* products.c. Expands mul24 and mad24 for a driver that multiplies all 32 bits. */
void pass_expand_full_products(LLVMModuleRef module);
/* products.c. The same, for a driver that first cuts each signed factor to its low 24 bits. That
 * *cut* hides how an address follows the work-item's id, so it is dropped wherever the factor is
 * shown to fit. Until then it is spelt mul24(x, 1), which the optimiser leaves in one piece. */
void pass_expand_cut_products(LLVMModuleRef module);
/* products.c. The factor that an instruction cuts, or NULL if it is no cut. */
LLVMValueRef cut_factor(LLVMValueRef instruction);
/* products.c. Drops each cut whose factor LLVM knows to fit. */
void drop_needless_cuts(LLVMValueRef function);
/* products.c. Turns the cuts that are left into shifts. */
void pass_settle_cuts(LLVMValueRef function);

/* small_launches.c. Gives a kernel a second body without cuts, for launches in which all fit. */
void pass_version_cuts(LLVMValueRef function);

/* negated_ids.c. Mends a fault of Intel's CPU runtime, which a factor with no cut can meet. */
void pass_hide_negated_ids(LLVMValueRef function);

/* signed_indexes.c. Widens an index by its sign, where that gives the same. */
void pass_sign_indexes(LLVMValueRef function);

enum { CUT_BITS = 24 };

#endif
