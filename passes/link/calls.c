/* An object knows a function of another only by its declaration. SPIR-V's do not say whether it is
 * a kernel, and one struct may be two types after the link. The optimiser takes a call that does
 * not match its function for one that never runs. */
#include "link/link.h"

#include <stdlib.h>

static bool is_same_shape(LLVMTypeRef a, LLVMTypeRef b)
{
    if (ir_is_pointer(a) && ir_is_pointer(b))
        return LLVMGetPointerAddressSpace(a) == LLVMGetPointerAddressSpace(b);
    return a == b;
}

static bool fits(LLVMValueRef call, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    unsigned count = LLVMCountParams(function), given = LLVMGetNumArgOperands(call);
    if (!is_same_shape(LLVMTypeOf(call), LLVMGetReturnType(type)) || given < count ||
        (given > count && !LLVMIsFunctionVarArg(type)))
        return false;
    for (unsigned i = 0; i < count; i++)
        if (!is_same_shape(LLVMTypeOf(LLVMGetOperand(call, i)),
                           LLVMTypeOf(LLVMGetParam(function, i))))
            return false;
    return true;
}

static void copy_attributes(LLVMValueRef call, LLVMValueRef function, LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(function, index);
    LLVMAttributeRef *attributes = clp_zalloc(count, sizeof(LLVMAttributeRef));
    LLVMGetAttributesAtIndex(function, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddCallSiteAttribute(call, index, attributes[i]);
    free(attributes);
}

static LLVMValueRef call_directly(LLVMValueRef call, LLVMValueRef function)
{
    LLVMBuilderRef b = ir_before(call);
    unsigned count = LLVMCountParams(function);
    ir_values args = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef arg = LLVMGetOperand(call, i);
        LLVMTypeRef wanted = LLVMTypeOf(i < count ? LLVMGetParam(function, i) : arg);
        ir_push(&args, LLVMBuildBitCast(b, arg, wanted, ""));
    }
    LLVMValueRef direct = LLVMBuildCall2(b, LLVMGlobalGetValueType(function), function, args.items,
                                         (unsigned)args.count, "");
    for (unsigned i = 0; i <= count; i++) /* the result, and then each parameter */
        copy_attributes(direct, function, i);
    ir_replace(call, LLVMBuildBitCast(b, direct, LLVMTypeOf(call), ""));
    ir_values_free(&args);
    return direct;
}

static LLVMValueRef function_behind(LLVMValueRef called)
{
    while (LLVMIsAConstantExpr(called) || LLVMIsAGlobalAlias(called))
        called = LLVMGetOperand(called, 0);
    return LLVMIsAFunction(called);
}

void link_match_source(LLVMModuleRef module)
{
    LLVMAttributeRef attribute =
        LLVMCreateStringAttribute(LLVMGetModuleContext(module), "no-builtins", 11, "", 0);
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function))
            LLVMAddAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                    attribute);
}

/* Rusticl refuses a printf whose format is a choice of two. */
void link_keep_printf_apart(LLVMModuleRef module)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, "printf");
    if (function)
        ir_add_attribute(function, "nomerge");
}

bool link_bind_calls(LLVMModuleRef module, clp_buf *error)
{
    FOR_FUNCTIONS (caller, module)
        FOR_BODY (at, caller) {
            LLVMValueRef function =
                LLVMIsACallInst(at) ? function_behind(LLVMGetCalledValue(at)) : NULL;
            if (!function)
                continue;
            if (ir_callee(at) != function ||
                LLVMGetCalledFunctionType(at) != LLVMGlobalGetValueType(function)) {
                if (!fits(at, function))
                    return clp_fail(error,
                                    "'%s' calls '%s' with other types than its definition has",
                                    ir_name(caller), ir_name(function));
                at = call_directly(at, function);
            }
            LLVMSetInstructionCallConv(at, LLVMGetFunctionCallConv(function));
        }
    return true;
}
