/* A late constant is a value that the loader may still change in a compiled image (format/late.h).
 * In PTX it is an inline move, so that LLVM cannot fold it. A comment with the constant's index
 * marks the move's operand, which has all its digits (vendors/nvidia/late.h). The loader rewrites
 * those digits, and the driver's assembler then folds the value as it would any constant. */
#include "vendors/nvidia/late.h"

#include "format/late.h"
#include "targets/nvptx/nvptx.h"

#include <inttypes.h>

LLVMValueRef nvptx_build_late(LLVMValueRef instruction, const spec_constant *constant)
{
    LLVMTypeRef type =
        LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(instruction)), constant->width);
    LLVMTypeRef signature = LLVMFunctionType(type, NULL, 0, false);
    const char *constraint = constant->width == 64 ? "=l" : "=r";
    int hex_digits = (int)constant->width / 4;
    clp_buf text = {0};
    clp_buf_printf(&text,
                   "mov.b%u $0, " CLP_PTX_LATE_START "%" PRIu32 CLP_PTX_LATE_END "%0*" PRIx64 ";",
                   constant->width, constant->id - CLP_FIRST_LATE_ID, hex_digits, constant->bits);
    LLVMValueRef move = ir_inline_assembly(signature, text.data, constraint, false);
    LLVMValueRef call = LLVMBuildCall2(ir_before(instruction), signature, move, NULL, 0, "");
    seam_mark_pure(call);
    clp_buf_free(&text);
    return call;
}
