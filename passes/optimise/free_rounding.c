#include "optimise/free_rounding.h"

#include "ir/builtins.h"
#include "optimise/veils.h"

enum { MOST_STEPS = 6, ADDEND = 2 };

/* Those that are exact, or are one instruction of the GPU's, by how their names start. */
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

/* Past the limit of steps, no optimiser is likely to bring the two together. */
static bool reaches_sum(LLVMValueRef value, unsigned steps)
{
    FOR_USES (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_sum(user) || (is_multiply_add(user) && LLVMGetOperand(user, ADDEND) == value) ||
            (steps && passes_value_on(user) && reaches_sum(user, steps - 1)))
            return true;
    }
    return false;
}

/* As in a * b + c, which every compiler for a GPU fuses, and unlike a * b + c * d. */
static bool is_lone_term(LLVMValueRef product)
{
    LLVMUseRef use = LLVMGetFirstUse(product);
    LLVMValueRef sum = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
    return sum && is_sum(sum) &&
           LLVMGetInstructionParent(sum) == LLVMGetInstructionParent(product) &&
           !(is_product(LLVMGetOperand(sum, 0)) && is_product(LLVMGetOperand(sum, 1)));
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
