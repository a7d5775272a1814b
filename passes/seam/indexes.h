/* Takes an address apart into an array and an index of 32 bits, and computes with such indexes by
 * LLVM's scalar evolution. That arithmetic wraps, so it needs no proof that an index does not. */
#ifndef SEAM_INDEXES_H
#define SEAM_INDEXES_H

#include "seam/loops.h"

#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* A formula for an integer of 32 bits. It is valid as long as its tree is. */
typedef struct seam_term seam_term;

/* The address array + index * scale + offset, in bytes. */
typedef struct {
    LLVMValueRef array;
    const seam_term *index;
    unsigned scale;
    long long offset;
} seam_indexed;

/* For an element of an array that is indexed by a signed int, or a constant way from one. False for
 * any other address. */
bool seam_index_in_elements(const seam_loop_tree *tree, LLVMValueRef address, seam_indexed *parts);
/* For an address of any shape. The index is the low 32 bits of its bytes from the array's start. */
bool seam_index_in_bytes(const seam_loop_tree *tree, LLVMValueRef address, seam_indexed *parts);

const seam_term *seam_term_minus(const seam_loop_tree *tree, const seam_term *a,
                                 const seam_term *b);
/* Whether the term is a constant. If so, `number` gets it. */
bool seam_term_is_constant(const seam_term *term, int32_t *number);
/* The count of its operations and their operands. */
unsigned seam_term_size(const seam_term *term);
/* Whether it holds the counter of any loop. */
bool seam_term_has_counter(const seam_loop_tree *tree, const seam_term *term);
/* Whether the term grows by the same amount in each round of the loop. If so, `start` gets its
 * value in the first round, and `step` that amount. */
bool seam_term_walks(const seam_loop_tree *tree, const seam_term *term, const seam_loop *loop,
                     const seam_term **start, const seam_term **step);
/* Finds or builds the term's value, before that instruction or outside the loops around it. NULL
 * if that is not safe. */
LLVMValueRef seam_term_build(const seam_loop_tree *tree, const seam_term *term,
                             LLVMValueRef before);

LLVM_C_EXTERN_C_END

#endif
