/* A late constant is a move that LLVM cannot look into. The loader rewrites its operand, and the
 * driver's assembler then folds that as it would any constant. */
#include "vendors/nvidia/late.h"

#include "format/late.h"
#include "targets/nvptx/nvptx.h"

#include <inttypes.h>

LLVMValueRef nvptx_build_late(LLVMValueRef instruction, const spec_constant *constant)
{
    LLVMTypeRef type =
        LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(instruction)), constant->width);
    LLVMTypeRef signature = LLVMFunctionType(type, NULL, 0, false);
    char constraint[] = {'=', constant->width == 64 ? 'l' : 'r', '\0'};
    clp_buf text = {0};
    clp_buf_printf(&text,
                   "mov.b%u $0, " CLP_PTX_LATE_START "%" PRIu32 CLP_PTX_LATE_END "%0*" PRIx64 ";",
                   constant->width, constant->id - CLP_FIRST_LATE_ID, (int)constant->width / 4,
                   constant->bits);
    LLVMValueRef move = ir_inline_assembly(signature, text.data, constraint, false);
    LLVMValueRef call = LLVMBuildCall2(ir_before(instruction), signature, move, NULL, 0, "");
    seam_mark_pure(call);
    clp_buf_free(&text);
    return call;
}
