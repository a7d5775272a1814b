#include "optimise/free_rounding.h"

#include "ir/builtins.h"
#include "optimise/veils.h"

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

static bool is_sum(LLVMValueRef at)
{
    return LLVMGetInstructionOpcode(at) == LLVMFAdd || LLVMGetInstructionOpcode(at) == LLVMFSub;
}

static bool is_product(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMFMul;
}

/* Whether `value` is added to something, after at most `steps` instructions that pass it on. */
static bool reaches_sum(LLVMValueRef value, unsigned steps)
{
    FOR_USES (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_sum(user))
            return true;
        if (is_multiply_add(user) && LLVMGetOperand(user, ADDEND) == value)
            return true;
        if (steps && passes_value_on(user) && reaches_sum(user, steps - 1))
            return true;
    }
    return false;
}

/* Whether the product serves only a sum in its own block, and is that sum's only product. Every
 * compiler for a GPU fuses a * b + c, but in a * b + c * d it has a choice. */
static bool is_lone_term(LLVMValueRef product)
{
    CLP_ASSERT(is_product(product));
    LLVMUseRef use = LLVMGetFirstUse(product);
    if (!use || LLVMGetNextUse(use))
        return false;
    LLVMValueRef sum = LLVMGetUser(use);
    if (!is_sum(sum) || LLVMGetInstructionParent(sum) != LLVMGetInstructionParent(product))
        return false;
    return !is_product(LLVMGetOperand(sum, 0)) || !is_product(LLVMGetOperand(sum, 1));
}

bool rounds_freely(LLVMValueRef instruction)
{
    if (!ir_is_real(instruction))
        return false;
    if (is_product(instruction))
        return reaches_sum(instruction, MOST_STEPS) && !is_lone_term(instruction);
    clp_span builtin = builtin_called_by(instruction);
    return builtin.size && !has_one_result(builtin);
}
