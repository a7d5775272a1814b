/* Arithmetic on an integer of any width, held in limbs of an allowed type, lowest first.
 * The top limb's bits past the width are zero in every argument and result, unless stated. */
#ifndef PASSES_LIMBS_H
#define PASSES_LIMBS_H

#include "legalise/split.h"

typedef const LLVMValueRef *limbs;

typedef struct {
    splitter *splitter;
    LLVMBuilderRef builder;
    LLVMTypeRef type; /* of one limb */
    unsigned width, limb_bits, count;
} limb_shape;

unsigned limb_count(LLVMTypeRef integer);
LLVMTypeRef limb_type(LLVMTypeRef integer);
limb_shape limb_shape_of(splitter *s, LLVMBuilderRef b, LLVMTypeRef integer);

/* Clears the bits past the width. */
limbs limbs_clean(const limb_shape *shape, limbs value);
/* Fills the bits past the width with the sign. */
limbs limbs_signed(const limb_shape *shape, limbs value);
/* Any of LLVM's binary operators on integers. */
limbs limbs_binary(const limb_shape *shape, LLVMOpcode opcode, limbs left, limbs right);
LLVMValueRef limbs_compare(const limb_shape *shape, LLVMIntPredicate test, limbs left, limbs right);
/* Truncates or extends. */
limbs limbs_resize(const limb_shape *from, limbs value, const limb_shape *to, bool is_signed);

#endif
