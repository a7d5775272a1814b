/* What LLVM's scalar evolution knows of an address: its alignment, how it moves in a loop, and how
 * far it is from another. */
#ifndef SEAM_ADDRESSES_H
#define SEAM_ADDRESSES_H

#include "seam/loops.h"

#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct {
    long long step;           /* the bytes that each round adds, or 0 if that is no constant */
    uint64_t start_alignment; /* of the first round's address */
} seam_walk;

/* Whether the address leads into the memory of an argument, and not that of a struct by value. */
bool seam_address_is_in_argument(LLVMValueRef address);
/* The largest power of two that the address is known to be a multiple of. */
uint64_t seam_address_alignment(const seam_loop_tree *tree, LLVMValueRef address);
seam_walk seam_address_walk(const seam_loop_tree *tree, const seam_loop *loop,
                            LLVMValueRef address);
/* Whether `to` is known to be `from` plus a constant, which `bytes` then gets. Both addresses must
 * be accessed whenever one is. */
bool seam_address_distance(const seam_loop_tree *tree, LLVMValueRef from, LLVMValueRef to,
                           long long *bytes);

/* Turns each `or` of integers that share no bit back into the sum that it was. Only from LLVM 18 on
 * does such an `or` say so, and scalar evolution see through it; there this does nothing. */
void seam_restore_sums(LLVMValueRef function);

LLVM_C_EXTERN_C_END

#endif
