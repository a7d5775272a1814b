/* What Clang and the linker accept, and no output could hold. */
#include "cc/job.h"

static bool is_same_shape(LLVMTypeRef a, LLVMTypeRef b)
{
    if (ir_is_pointer(a) && ir_is_pointer(b)) /* one struct may have two names after linking */
        return LLVMGetPointerAddressSpace(a) == LLVMGetPointerAddressSpace(b);
    return a == b;
}

static bool fits(LLVMValueRef call, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    unsigned count = LLVMCountParams(function);
    if (!is_same_shape(LLVMTypeOf(call), LLVMGetReturnType(type)) ||
        (count != LLVMGetNumArgOperands(call) && !LLVMIsFunctionVarArg(type)))
        return false;
    for (unsigned i = 0; i < count && i < LLVMGetNumArgOperands(call); i++)
        if (!is_same_shape(LLVMTypeOf(LLVMGetOperand(call, i)),
                           LLVMTypeOf(LLVMGetParam(function, i))))
            return false;
    return true;
}

exit_status refuse_mismatched_calls(const job *j)
{
    FOR_FUNCTIONS (caller, j->module)
        FOR_BODY (at, caller) {
            LLVMValueRef called = LLVMIsACallInst(at) ? LLVMGetCalledValue(at) : NULL;
            if (called && LLVMIsAConstantExpr(called))
                called = LLVMGetOperand(called, 0);
            if (called && LLVMIsAFunction(called) && !fits(at, called))
                return fail(STATUS_BAD_INPUT,
                            "'%s' calls '%s' with other types than its definition has",
                            ir_name(caller), ir_name(called));
        }
    return STATUS_DONE;
}

static bool has_empty_array(LLVMTypeRef type)
{
    if (type && LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return !LLVMGetArrayLength(type) || has_empty_array(LLVMGetElementType(type));
    for (unsigned i = 0; type && LLVMGetTypeKind(type) == LLVMStructTypeKind &&
                         i < LLVMCountStructElementTypes(type);
         i++)
        if (has_empty_array(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

static const char *unwritable_instruction(const job *j, LLVMValueRef at)
{
    if (!j->machine && LLVMIsACallInst(at) && LLVMIsAInlineAsm(LLVMGetCalledValue(at)))
        return "inline assembly, which SPIR and SPIR-V lack";
    if (!j->machine && j->plan->forms[CLP_SPIRV] && LLVMIsAGetElementPtrInst(at) &&
        ir_is_pointer(LLVMTypeOf(at)) &&
        has_empty_array(seam_pointee(LLVMTypeOf(LLVMGetOperand(at, 0)))))
        return "an array of no size, which SPIR-V lacks; give it a size, or write SPIR";
    return NULL;
}

exit_status refuse_unwritable(const job *j)
{
    LLVMValueRef constructors = LLVMGetNamedGlobal(j->module, "llvm.global_ctors");
    if (j->machine && constructors && LLVMGetArrayLength(LLVMGlobalGetValueType(constructors)))
        return fail(STATUS_BAD_INPUT,
                    "%s: not supported for NVIDIA: constructors of global objects", j->inputs[0]);
    if (j->machine && LLVMGetFirstGlobalAlias(j->module))
        return fail(STATUS_BAD_INPUT, "%s: not supported for NVIDIA: the alias '%s'", j->inputs[0],
                    ir_name(LLVMGetFirstGlobalAlias(j->module)));
    FOR_GLOBALS (global, j->module)
        if (!j->machine && j->plan->forms[CLP_SPIRV] &&
            !clp_starts_with(ir_name(global), "llvm.") &&
            has_empty_array(LLVMGlobalGetValueType(global)))
            return fail(STATUS_BAD_INPUT,
                        "%s: '%s' is an array of no size, which SPIR-V lacks; give it a size, or "
                        "write SPIR",
                        j->inputs[0], ir_name(global));
    FOR_FUNCTIONS (function, j->module)
        FOR_BODY (at, function)
            if (unwritable_instruction(j, at))
                return fail(STATUS_BAD_INPUT, "%s: '%s' has %s", j->inputs[0], ir_name(function),
                            unwritable_instruction(j, at));
    return STATUS_DONE;
}
