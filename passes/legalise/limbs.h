/* Builds arithmetic on an integer of any width out of instructions on types that OpenCL has.
 *
 * The integer is held in *limbs*, lowest first: one i32 if it has at most 32 bits, and otherwise as
 * many i64s as it needs. So an i100 is two i64s, and the top limb has 28 *spare* bits. Spare bits
 * are zero in every argument and result, unless a comment says otherwise.
 *
 * The arrays that these functions return belong to the splitter. */
#ifndef PASSES_LIMBS_H
#define PASSES_LIMBS_H

#include "legalise/split.h"

enum { FULL_LIMB_BITS = 64 }; /* of each limb, where there are several */

typedef const LLVMValueRef *limbs;

/* How integers of one width are held, and where to build the instructions on them. */
typedef struct {
    splitter *splitter;
    LLVMBuilderRef builder;
    LLVMTypeRef type;   /* of one limb */
    unsigned width;     /* of the whole integer, in bits */
    unsigned limb_bits; /* 32 or 64 */
    unsigned count;     /* of limbs */
} limb_shape;

unsigned limb_count(LLVMTypeRef integer);
LLVMTypeRef limb_type(LLVMTypeRef integer);
limb_shape limb_shape_of(splitter *s, LLVMBuilderRef b, LLVMTypeRef integer);

/* Clears the spare bits, which may hold anything in `value`. */
limbs limbs_clean(const limb_shape *shape, limbs value);
/* Fills the spare bits with the sign. */
limbs limbs_signed(const limb_shape *shape, limbs value);
/* Builds any of LLVM's binary operators on integers. */
limbs limbs_binary(const limb_shape *shape, LLVMOpcode opcode, limbs left, limbs right);
/* Builds a comparison, and returns its boolean. */
LLVMValueRef limbs_compare(const limb_shape *shape, LLVMIntPredicate test, limbs left, limbs right);
/* Truncates or extends a value to another width. `is_signed` says how it extends. */
limbs limbs_resize(const limb_shape *from, limbs value, const limb_shape *to, bool is_signed);

#endif
