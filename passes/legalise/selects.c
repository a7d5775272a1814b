/* Selects: before SPIR-V 1.4, a vector needs a vector of conditions, and a struct or an array
 * cannot be selected at all. */
#include "legalise/legalise.h"

static LLVMValueRef build_select(LLVMBuilderRef b, LLVMValueRef condition, LLVMValueRef yes,
                                 LLVMValueRef no)
{
    LLVMTypeRef type = LLVMTypeOf(yes);
    if (ir_is_vector(type))
        condition = ir_splat(b, condition, ir_lanes(type));
    if (!ir_member_count(type))
        return LLVMBuildSelect(b, condition, yes, no, "");
    LLVMValueRef result = LLVMGetUndef(type);
    for (unsigned i = 0; i < ir_member_count(type); i++) {
        LLVMValueRef first = LLVMBuildExtractValue(b, yes, i, "");
        LLVMValueRef second = LLVMBuildExtractValue(b, no, i, "");
        result = LLVMBuildInsertValue(b, result, build_select(b, condition, first, second), i, "");
    }
    return result;
}

bool legalise_selects(LLVMValueRef function, clp_buf *error)
{
    (void)error;
    FOR_BODY_DELETING (at, function) {
        if (!LLVMIsASelectInst(at) || ir_is_vector(LLVMTypeOf(LLVMGetOperand(at, 0))))
            continue;
        if (ir_is_vector(LLVMTypeOf(at)) || ir_member_count(LLVMTypeOf(at)))
            ir_replace(at, build_select(ir_before(at), LLVMGetOperand(at, 0), LLVMGetOperand(at, 1),
                                        LLVMGetOperand(at, 2)));
    }
    return true;
}
