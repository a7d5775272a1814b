/* A veil keeps an operand from being folded, by our optimiser and by the driver's, so that the
 * device computes the operation as it would have without a fact.
 *
 * While we optimise, a veil is a call of a pure function with no body. Afterwards, most are found
 * to hide what is read from memory, and go. The others become an exclusive or with a zero that is
 * known only at run time. */
#ifndef PASSES_VEILS_H
#define PASSES_VEILS_H

#include "ir/ir.h"

/* Floats strictly between these two do no harm, and stay visible. */
typedef struct {
    double low, high;
} veil_range;

#define VEIL_ALWAYS ((veil_range){0, 0})

/* The operand is a number or a vector. A constant is left as it is, since the driver's own build
 * sees it too. An integer takes only VEIL_ALWAYS. */
void veil_operand(LLVMValueRef instruction, unsigned index, veil_range harmless);
bool veil_is_function(LLVMValueRef function);
/* Whether it is a call of such a function. */
bool is_veil(LLVMValueRef value);

/* Lifts those over a harmless constant, so that the optimiser can go on from there. */
void veils_lift_harmless(LLVMValueRef function);
/* Leaves the module with ordinary instructions in place of all veils. */
void veils_settle(LLVMModuleRef module);

#endif
