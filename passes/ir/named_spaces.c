/* Gives builtins the pointer that a generic one was made from, where that is in plain sight. */
#include "ir/named_spaces.h"
#include "ir/builtins.h"

#include <string.h>

#define GENERIC "PU3AS4"

static LLVMValueRef source_of_cast(LLVMValueRef value)
{
    bool is_cast = LLVMIsAAddrSpaceCastInst(value) ||
                   (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMAddrSpaceCast);
    return is_cast ? LLVMGetOperand(value, 0) : NULL;
}

/* The builtin's first generic pointer is argument `index`. */
static void narrow(LLVMValueRef call, unsigned index, const char *name)
{
    LLVMValueRef generic = LLVMGetOperand(call, index), named = source_of_cast(generic);
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMTypeRef pointee = seam_pointee(LLVMTypeOf(generic));
    unsigned count = LLVMGetNumArgOperands(call);
    if (!named || count > BUILTIN_MAX_ARGS)
        return;
    unsigned space = ir_space(named);
    LLVMBuilderRef b = ir_before(call);
    for (unsigned i = 0; i < count; i++)
        args[i] = LLVMGetOperand(call, i);
    args[index] = pointee ? ir_address(b, named, 0, pointee) : named;
    const char *at = strstr(name, GENERIC);
    clp_buf renamed = {0};
    clp_buf_printf(&renamed, "%.*sP", (int)(at - name), name);
    if (space != IR_PRIVATE)
        clp_buf_printf(&renamed, "U3AS%u", space);
    clp_buf_puts(&renamed, at + strlen(GENERIC));

    LLVMValueRef made = builtin_call_mangled(b, renamed.data, LLVMTypeOf(call), args, count);
    seam_copy_function_attributes(ir_callee(made), ir_callee(call));
    ir_replace(call, made);
    if (LLVMIsAInstruction(generic) && !LLVMGetFirstUse(generic))
        ir_replace(generic, NULL);
    clp_buf_free(&renamed);
}

void pass_named_spaces(LLVMModuleRef module, const char *prefix, unsigned index)
{
    ir_values calls = {0};
    FOR_FUNCTIONS (function, module) {
        const char *name = ir_name(function);
        if (LLVMIsDeclaration(function) && clp_span_starts(builtin_base_name(name), prefix) &&
            strstr(name, GENERIC) && index < LLVMCountParams(function) &&
            ir_is_pointer(LLVMTypeOf(LLVMGetParam(function, index))) &&
            ir_space(LLVMGetParam(function, index)) == IR_GENERIC)
            FOR_USES (use, function)
                if (ir_callee(LLVMGetUser(use)) == function)
                    ir_push(&calls, LLVMGetUser(use));
    }
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef function = ir_callee(calls.items[i]);
        narrow(calls.items[i], index, ir_name(function));
        if (!LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    }
    ir_values_free(&calls);
}
