/* A pointer changes its space only to or from generic, yet the optimiser joins two such casts into
 * one between named spaces. */
#include "legalise/legalise.h"

static bool joins_named_spaces(LLVMValueRef cast)
{
    return ir_is_pointer(LLVMTypeOf(cast)) && ir_space(cast) != IR_GENERIC &&
           ir_space(LLVMGetOperand(cast, 0)) != IR_GENERIC;
}

static bool holds_such_cast(LLVMValueRef expression)
{
    if (LLVMGetConstOpcode(expression) == LLVMAddrSpaceCast && joins_named_spaces(expression))
        return true;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(expression); i++)
        if (LLVMIsAConstantExpr(LLVMGetOperand(expression, i)) &&
            holds_such_cast(LLVMGetOperand(expression, i)))
            return true;
    return false;
}

static void go_through_generic(LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    LLVMTypeRef type = LLVMTypeOf(cast), pointee = seam_pointee(type);
    LLVMTypeRef generic = pointee ? LLVMPointerType(pointee, IR_GENERIC)
                                  : LLVMPointerTypeInContext(LLVMGetTypeContext(type), IR_GENERIC);
    if (LLVMIsNull(source)) /* null is null in every space */
        ir_replace(cast, LLVMConstNull(type));
    else
        LLVMSetOperand(cast, 0, LLVMBuildAddrSpaceCast(ir_before(cast), source, generic, ""));
}

bool legalise_spaces(LLVMValueRef function, clp_buf *error)
{
    (void)error;
    FOR_BODY (at, function)
        ir_expand_constants(at, holds_such_cast);
    FOR_BODY_DELETING (at, function) {
        if (LLVMIsAAddrSpaceCastInst(at) && joins_named_spaces(at))
            go_through_generic(at);
    }
    return true;
}
