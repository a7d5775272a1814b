#include "optimise/free_rounding.h"

#include "ir/builtins.h"
#include "optimise/fusing.h"
#include "optimise/veils.h"
#include "seam/maths.h"

/* A product is followed through this many instructions on its way to a sum. Past that, no optimiser
 * is likely to bring the two together. */
enum { MOST_STEPS = 6 };
/* The operand of a multiply-add that is added. */
enum { ADDEND = 2 };

/* Whether the builtin is exact, or is one instruction of the GPU's. It goes by how names start. */
static bool has_one_result(clp_span builtin)
{
    static const char *const starts[] = {"atom",       "bitselect", "ceil",  "clamp",  "convert_",
                                         "copysign",   "fabs",      "floor", "fma",    "fmin",
                                         "mad",        "max",       "min",   "nan",    "nextafter",
                                         "read_image", "rint",      "round", "select", "shuffle",
                                         "sign",       "sqrt",      "step",  "trunc",  "vload"};
    return clp_span_starts_any(builtin, starts, CLP_COUNT(starts));
}

static bool is_multiply_add(LLVMValueRef at)
{
    clp_span builtin = builtin_called_by(at);
    return ir_calls(at, "llvm.fmuladd.") || ir_calls(at, "llvm.fma.") ||
           clp_span_is(builtin, "mad");
}

/* Whether the result may be an operand's value, moved or negated but not rounded. */
static bool passes_value_on(LLVMValueRef at)
{
    return LLVMIsAPHINode(at) || LLVMIsASelectInst(at) || LLVMIsAExtractElementInst(at) ||
           LLVMIsAInsertElementInst(at) || LLVMIsAShuffleVectorInst(at) ||
           LLVMGetInstructionOpcode(at) == LLVMFNeg || is_veil(at);
}

/* Whether the use hands the value to code that is not followed here. The driver inlines every
 * helper and unrolls loops over private arrays, so it may find a sum there. */
static bool leaves_sight(LLVMValueRef user)
{
    if (LLVMIsAStoreInst(user)) {
        unsigned space = ir_space(LLVMGetOperand(user, IR_STORE_POINTER));
        return space != IR_GLOBAL && space != IR_LOCAL; /* the same numbers on every target */
    }
    bool calls_helper = ir_callee(user) && !LLVMIsDeclaration(ir_callee(user));
    return calls_helper || LLVMIsAReturnInst(user) || LLVMIsAInsertValueInst(user);
}

/* Whether `value` may be added to something, after at most `steps` instructions that pass it on.
 * Where products are pinned, it is known that the addend of a multiply-add is never fused. */
static bool reaches_sum(LLVMValueRef value, unsigned steps, bool is_pinned)
{
    FOR_USES (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (fusing_is_sum(user) || (is_pinned && leaves_sight(user)))
            return true;
        if (!is_pinned && is_multiply_add(user) && LLVMGetOperand(user, ADDEND) == value)
            return true;
        if (steps && passes_value_on(user) && reaches_sum(user, steps - 1, is_pinned))
            return true;
    }
    return false;
}

/* ptxas divides floats by a product with the reciprocal, and fuses that product like any other. */
static bool is_hidden_product(LLVMValueRef at)
{
    return LLVMGetInstructionOpcode(at) == LLVMFDiv &&
           LLVMGetTypeKind(ir_scalar(LLVMTypeOf(at))) == LLVMFloatTypeKind;
}

/* Every compiler for a GPU treats a lone term alike. But pinning has fused each that is sure to be
 * fused, so there a lone term is settled only if FP_CONTRACT is off for its sum. */
static bool is_settled_term(LLVMValueRef product, bool is_pinned)
{
    if (!fusing_is_lone_term(product))
        return false;
    return !is_pinned || !seam_maths_of(LLVMGetUser(LLVMGetFirstUse(product))).contraction;
}

bool rounds_freely(LLVMValueRef instruction)
{
    if (!ir_is_real(instruction))
        return false;
    bool is_pinned = fusing_is_pinned(ir_function_of(instruction));
    if (is_pinned && is_hidden_product(instruction))
        return reaches_sum(instruction, MOST_STEPS, is_pinned);
    if (fusing_is_product(instruction))
        return reaches_sum(instruction, MOST_STEPS, is_pinned) &&
               !is_settled_term(instruction, is_pinned);
    clp_span builtin = builtin_called_by(instruction);
    return builtin.size && !has_one_result(builtin);
}
