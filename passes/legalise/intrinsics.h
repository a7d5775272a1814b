/* The rules that replace a call of an LLVM intrinsic. intrinsics.c has the table that gives each
 * intrinsic its rule, and several intrinsics share a rule that differs only by a `mode`. */
#ifndef PASSES_INTRINSICS_H
#define PASSES_INTRINSICS_H

#include "ir/ir.h"

/* What a rule is told. A rule reads `args` and `type`, and not the call's own operands, because it
 * may be applied to one lane of the call at a time. */
typedef struct {
    LLVMBuilderRef b; /* inserts before the call */
    LLVMValueRef call;
    LLVMValueRef args[3]; /* the first arguments; no rule reads more */
    unsigned count;       /* of `args` */
    LLVMTypeRef type;     /* of the first argument, or of the result if there is no argument */
    /* These three come from the intrinsic's row in the table. */
    int mode; /* each rule says what it means */
    bool is_signed;
    const char *builtin; /* the base name of the builtin to call */
} intrinsic_call;

/* Builds and returns the value that replaces the call, or NULL if the call has no uses. It may use
 * odd integers and vectors, since later steps remove those. */
typedef LLVMValueRef intrinsic_rule(const intrinsic_call *c);

/* The rules in bit_intrinsics.c. */

/* One step of a reduction. The mode is the opcode of a binary operator. */
intrinsic_rule lower_operator;
/* smin, smax, umin and umax. The mode is the predicate under which the first argument wins. */
intrinsic_rule lower_extreme;
intrinsic_rule lower_abs;
/* scmp and ucmp, which give -1, 0 or 1. */
intrinsic_rule lower_three_way;
/* fshl and fshr. The mode is LLVMShl or LLVMLShr. */
intrinsic_rule lower_funnel_shift;
/* Reverses the order of groups of `mode` bits: 8 for bswap, and 1 for bitreverse. */
intrinsic_rule lower_swap;
/* ctpop, ctlz and cttz. */
intrinsic_rule lower_popcount, lower_leading_zeros, lower_trailing_zeros;
/* The *.with.overflow and *.sat families. The mode is the opcode of the operation. */
intrinsic_rule lower_overflow, lower_saturating;

#endif
