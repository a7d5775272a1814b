/* A CPU's driver compiles a portable form again, and runs neighbouring work-items in the lanes of a
 * vector. That pays only where it can see that they take the same branches and access neighbouring
 * memory. The passes of this folder stand around a level's preset, and help it to see that.
 *
 * Most of them concern builtins, which in a portable form are calls. No optimiser can tell what a
 * call of min(x, n) or mad24(y, step, x) computes, and in SPIR and SPIR-V Intel's CPU runtime takes
 * each to differ between work-items. So simple builtins become instructions that give the same
 * bits. Where OpenCL leaves those open, the device's profile must say what its driver does. */
#ifndef PASSES_CPU_H
#define PASSES_CPU_H

#include "base/map.h"
#include "ir/named_pass.h"

/* presets.c. All these passes, for --passes. */
extern const named_pass CPU_PASSES[];
/* presets.c. These two serve as the fields of the same names in a target's row. */
void cpu_write_preset(const char *level, const char *device, clp_buf *passes);
void cpu_before_pass(const char *pass, LLVMValueRef function);

/* simple_builtins.c. Expands min and max of integers, and conversions between integers, for which
 * no device has a better way than those instructions. */
void pass_expand_builtins(LLVMModuleRef module);
/* simple_builtins.c. Expands more, with the results that Intel's CPU runtime gives from source. */
void pass_expand_more_builtins(LLVMModuleRef module);
/* simple_builtins.c. Turns a * b + c and mad into fma. */
void pass_fuse_multiply_adds(LLVMValueRef function);

enum { CUT_BITS = 24 };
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

/* ids.c. Whether the instruction gives the work-item's global or local id in dimension 0. */
bool is_id(LLVMValueRef instruction);
/* ids.c. Fills `found` with those, and with what the steps that `is_step` accepts make of them.
 * NULL accepts every instruction. */
void find_id_values(LLVMValueRef function, bool (*is_step)(LLVMValueRef), clp_map *found);
bool is_id_value(const clp_map *found, LLVMValueRef value);
/* ids.c. Mends a fault of Intel's CPU runtime, which a factor with no cut can meet. */
void pass_hide_negated_ids(LLVMValueRef function);

/* signed_indexes.c. Widens an index by its sign, where that gives the same as with zeros. */
void pass_sign_indexes(LLVMValueRef function);
/* row_addresses.c. Turns an offset in bytes into a row's address and the id as its index. */
void pass_index_rows(LLVMValueRef function);

/* own_vectors.c. Whether the instruction loads four or more lanes from global memory. */
bool loads_wide_vector(LLVMValueRef instruction);
/* own_vectors.c. Asks the driver not to vectorise a kernel that would lose by it. */
void pass_keep_own_vectors(LLVMValueRef function);

#endif
