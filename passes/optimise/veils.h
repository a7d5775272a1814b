/* A veil keeps an operand from being folded, by our optimiser and by the driver's, so that the
 * device computes the operation as it would have without a fact.
 *
 *     x * y  =>  veil(x) * veil(y)  =>  x * (y ^ zero)     if only y may become a constant
 *
 * While clpipe optimises, a veil is a call of a pure function with no body. Afterwards, most veils
 * turn out to hide a value that varies at run time anyway, and are dropped. Each of the others
 * becomes an exclusive or with a zero that no compiler can tell is zero. */
#ifndef PASSES_VEILS_H
#define PASSES_VEILS_H

#include "ir/ir.h"

/* Floats strictly between these two do no harm, and stay visible. */
typedef struct {
    double low, high;
} veil_range;

#define VEIL_ALWAYS ((veil_range){0, 0})

/* Puts a veil over an operand that is a number or a vector of numbers. A constant is left as it is,
 * since the driver's own build sees it too. An integer takes only VEIL_ALWAYS. */
void veil_operand(LLVMValueRef instruction, unsigned index, veil_range harmless);
/* Whether the function is one that veils call. */
bool veil_is_function(LLVMValueRef function);
/* Whether the value is a call of such a function. */
bool is_veil(LLVMValueRef value);

/* Drops each veil over a harmless constant, so that the optimiser can go on from there. */
void veils_lift_harmless(LLVMValueRef function);
/* Leaves the module with ordinary instructions in place of all veils. */
void veils_settle(LLVMModuleRef module);

#endif
