/* A late constant is a value that the loader may still change in a compiled image (format/late.h).
 * In PTX it is an inline move, so that LLVM cannot fold it. A comment with the constant's index
 * marks the move's operand, which has all its digits (vendors/nvidia/late.h). The loader rewrites
 * those digits, and the driver's assembler then folds the value as it would any constant. */
#include "vendors/nvidia/late.h"

#include "format/late.h"
#include "targets/nvptx/nvptx.h"
#include "targets/nvptx/speed.h"

#include <inttypes.h>
#include <string.h>

LLVMValueRef nvptx_build_late(LLVMValueRef instruction, const spec_constant *constant)
{
    LLVMTypeRef type =
        LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(instruction)), constant->width);
    int hex_digits = (int)constant->width / 4;
    clp_buf text = {0};
    clp_buf_printf(&text,
                   "mov.b%u $0, " CLP_PTX_LATE_START "%" PRIu32 CLP_PTX_LATE_END "%0*" PRIx64 ";",
                   constant->width, constant->id - CLP_FIRST_LATE_ID, hex_digits, constant->bits);
    LLVMValueRef call = nvptx_pure_text(ir_before(instruction), text.data, type, NULL, 0);
    clp_buf_free(&text);
    return call;
}

static bool is_late_move(LLVMValueRef value)
{
    if (!LLVMIsACallInst(value) || !LLVMIsAInlineAsm(LLVMGetCalledValue(value)))
        return false;
    return strstr(seam_inline_assembly(LLVMGetCalledValue(value)), CLP_PTX_LATE_START) != NULL;
}

static bool is_folded_intrinsic(LLVMValueRef call)
{
    static const char *const names[] = {"llvm.smin.", "llvm.smax.", "llvm.umin.", "llvm.umax.",
                                        "llvm.abs."};
    for (size_t i = 0; i < CLP_COUNT(names); i++)
        if (ir_calls(call, names[i]))
            return true;
    return false;
}

/* Whether ptxas 13.0 folds the instruction if its operands are constants, and does so before it
 * unrolls. Of the operations on 64 bits, it folds only some. */
static bool is_folded(LLVMValueRef at)
{
    bool is_narrow = ir_scalar_bits(LLVMTypeOf(at)) <= 32;
    switch (LLVMGetInstructionOpcode(at)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMICmp:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMInsertElement:
    case LLVMExtractElement:
    case LLVMShuffleVector:
        return true;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem: /* these become products */
    case LLVMBitCast:
    case LLVMSIToFP:
    case LLVMUIToFP:
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMFAdd:
    case LLVMFMul:
        return is_narrow;
    default:
        return is_narrow && is_folded_intrinsic(at);
    }
}

/* `budget` is how many more instructions may be looked at. */
static bool is_known_to_ptxas(LLVMValueRef value, unsigned *budget, bool *has_late)
{
    if (!LLVMIsAInstruction(value))
        return LLVMIsAConstant(value) != NULL;
    if (is_late_move(value)) {
        *has_late = true;
        return true;
    }
    if (*budget == 0 || !is_folded(value))
        return false;
    *budget -= 1;
    for (unsigned i = 0; i < ir_input_count(value); i++)
        if (!is_known_to_ptxas(LLVMGetOperand(value, i), budget, has_late))
            return false;
    return true;
}

bool nvptx_is_late(LLVMValueRef value)
{
    enum { MOST_INSTRUCTIONS = 64 };
    unsigned budget = MOST_INSTRUCTIONS;
    bool has_late = false;
    return is_known_to_ptxas(value, &budget, &has_late) && has_late;
}
