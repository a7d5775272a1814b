/* Fast-math flags, which LLVM-C has only from LLVM 18, and two edits that prepare the functions of
 * a maths library, such as NVIDIA's libdevice. */
#ifndef SEAM_MATHS_H
#define SEAM_MATHS_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

/* What an instruction's fast-math flags promise or allow. */
typedef struct {
    bool no_nans, no_infinities, no_signed_zeros, approximations;
    bool contraction; /* of a multiply and an add */
    bool rewrites;    /* reassociation and reciprocals */
} seam_maths;

/* Adds to the instruction's flags, if it is of a kind that has them. */
void seam_allow_maths(LLVMValueRef instruction, const seam_maths *allowed);
/* All false for an instruction of a kind that has no flags. */
seam_maths seam_maths_of(LLVMValueRef instruction);
/* Whether the operation has all the flags that -cl-unsafe-math-optimizations gives. */
bool seam_allows_unsafe_maths(LLVMValueRef operation);

/* Folds the instructions whose operands are constants, and deletes the blocks that this cuts off.
 */
void seam_fold_constants(LLVMValueRef function);
/* Turns a select into a branch where each of its two values takes at least `least_work`
 * instructions that serve nothing else, so that only one side is computed. The function must have
 * no convergent call. */
void seam_branch_on_selects(LLVMValueRef function, size_t least_work);

LLVM_C_EXTERN_C_END

#endif
