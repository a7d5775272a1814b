/* LLVM can select between two values of any type with one boolean. Before SPIR-V 1.4, a select of
 * vectors needs a condition for each lane, and structs and arrays cannot be selected at all. So
 * this step repeats the condition over a vector's lanes, and selects each member separately. */
#include "legalise/legalise.h"

static LLVMValueRef build_select(LLVMBuilderRef b, LLVMValueRef condition, LLVMValueRef yes,
                                 LLVMValueRef no)
{
    CLP_ASSERT(!ir_is_vector(LLVMTypeOf(condition)));
    LLVMTypeRef type = LLVMTypeOf(yes);
    if (ir_is_vector(type))
        return LLVMBuildSelect(b, ir_splat(b, condition, ir_lanes(type)), yes, no, "");
    if (!ir_member_count(type))
        return LLVMBuildSelect(b, condition, yes, no, "");
    LLVMValueRef result = LLVMGetUndef(type);
    for (unsigned i = 0; i < ir_member_count(type); i++) {
        LLVMValueRef yes_member = LLVMBuildExtractValue(b, yes, i, "");
        LLVMValueRef no_member = LLVMBuildExtractValue(b, no, i, "");
        LLVMValueRef member = build_select(b, condition, yes_member, no_member);
        result = LLVMBuildInsertValue(b, result, member, i, "");
    }
    return result;
}

void legalise_selects(LLVMValueRef function)
{
    FOR_BODY_DELETING (instruction, function) {
        if (!LLVMIsASelectInst(instruction))
            continue;
        LLVMTypeRef type = LLVMTypeOf(instruction);
        LLVMValueRef condition = LLVMGetOperand(instruction, IR_SELECT_CONDITION);
        bool has_parts = ir_is_vector(type) || ir_member_count(type) > 0;
        if (!has_parts || ir_is_vector(LLVMTypeOf(condition)))
            continue;
        LLVMValueRef yes = LLVMGetOperand(instruction, IR_SELECT_YES);
        LLVMValueRef no = LLVMGetOperand(instruction, IR_SELECT_NO);
        ir_replace(instruction, build_select(ir_before(instruction), condition, yes, no));
    }
}
