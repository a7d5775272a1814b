/* How one call of an LLVM intrinsic is replaced. intrinsics.c has the table of them all. */
#ifndef PASSES_INTRINSICS_H
#define PASSES_INTRINSICS_H

#include "ir/ir.h"

typedef struct {
    LLVMBuilderRef b; /* inserts before the call */
    LLVMValueRef call;
    LLVMValueRef args[3];
    unsigned count;
    LLVMTypeRef type;    /* of the first argument */
    int mode;            /* from the table: an opcode or a predicate */
    bool is_signed;      /* from the table */
    const char *builtin; /* from the table */
} intrinsic_call;

/* Returns what replaces the call. It may use any width and length: later steps mend those. */
typedef LLVMValueRef intrinsic_rule(const intrinsic_call *c);

/* bit_intrinsics.c */
intrinsic_rule lower_extreme, lower_abs, lower_three_way, lower_funnel_shift, lower_swap,
    lower_popcount, lower_leading_zeros, lower_trailing_zeros, lower_overflow, lower_saturating;

#endif
