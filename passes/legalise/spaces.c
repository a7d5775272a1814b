/* In OpenCL a pointer changes its address space only to or from generic. But the optimiser joins
 * two such casts into one between *named* spaces, which are all the others. This step parts them
 * again:
 *
 *   before:  (local int *)global_pointer
 *   after:   (local int *)(generic int *)global_pointer */
#include "legalise/legalise.h"

/* `cast` is an addrspacecast, as an instruction or as a constant expression. */
static bool joins_named_spaces(LLVMValueRef cast)
{
    return ir_is_pointer(LLVMTypeOf(cast)) && ir_space(cast) != IR_GENERIC &&
           ir_space(LLVMGetOperand(cast, 0)) != IR_GENERIC;
}

static bool holds_cast_between_named_spaces(LLVMValueRef constant)
{
    if (!LLVMIsAConstantExpr(constant))
        return false;
    if (LLVMGetConstOpcode(constant) == LLVMAddrSpaceCast && joins_named_spaces(constant))
        return true;
    for (unsigned i = 0; i < ir_operand_count(constant); i++)
        if (holds_cast_between_named_spaces(LLVMGetOperand(constant, i)))
            return true;
    return false;
}

/* The generic pointer type that matches a typed or an opaque pointer. */
static LLVMTypeRef generic_like(LLVMTypeRef pointer)
{
    LLVMTypeRef pointee = seam_pointee(pointer);
    if (pointee)
        return LLVMPointerType(pointee, IR_GENERIC);
    return LLVMPointerTypeInContext(LLVMGetTypeContext(pointer), IR_GENERIC);
}

static void go_through_generic(LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    LLVMTypeRef type = LLVMTypeOf(cast);
    if (LLVMIsNull(source)) { /* null is null in every space */
        ir_replace(cast, LLVMConstNull(type));
        return;
    }
    LLVMValueRef generic = LLVMBuildAddrSpaceCast(ir_before(cast), source, generic_like(type), "");
    LLVMSetOperand(cast, 0, generic);
}

void legalise_spaces(LLVMValueRef function)
{
    FOR_BODY (instruction, function)
        ir_expand_constants(instruction, holds_cast_between_named_spaces);
    FOR_BODY_DELETING (instruction, function)
        if (LLVMIsAAddrSpaceCastInst(instruction) && joins_named_spaces(instruction))
            go_through_generic(instruction);
}
