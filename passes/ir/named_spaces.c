#include "ir/named_spaces.h"

#include "ir/builtins.h"

#include <string.h>

/* How a pointer into address space 4 starts in a mangled name. */
#define GENERIC_POINTER "PU3AS4"

/* The operand of an addrspacecast, or NULL for any other value. */
static LLVMValueRef source_of_cast(LLVMValueRef value)
{
    if (LLVMIsAAddrSpaceCastInst(value) || ir_is_expression(value, LLVMAddrSpaceCast))
        return LLVMGetOperand(value, 0);
    return NULL;
}

/* Appends the mangled name, with its first generic pointer changed to point into `space`. This
 * edits the text, because builtin_parse cannot read atomic types or events. */
static void put_name_for_space(const char *mangled, unsigned space, clp_buf *out)
{
    const char *generic = strstr(mangled, GENERIC_POINTER);
    CLP_ASSERT(generic);
    clp_buf_add(out, mangled, (size_t)(generic - mangled));
    clp_buf_putc(out, 'P');
    if (space != IR_PRIVATE)
        clp_buf_printf(out, "U3AS%u", space);
    clp_buf_puts(out, generic + strlen(GENERIC_POINTER));
}

static void call_with_named_pointer(LLVMValueRef call, unsigned index)
{
    LLVMValueRef generic = LLVMGetOperand(call, index);
    LLVMValueRef named = source_of_cast(generic);
    unsigned count = LLVMGetNumArgOperands(call);
    if (!named || count > BUILTIN_MAX_ARGS)
        return;

    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    for (unsigned i = 0; i < count; i++)
        args[i] = LLVMGetOperand(call, i);
    args[index] = named;
    /* With typed pointers, the cast may also have changed what the pointer points to. */
    LLVMTypeRef pointee = seam_pointee(LLVMTypeOf(generic));
    if (pointee)
        args[index] = ir_address(b, named, 0, pointee);

    clp_buf name = {0};
    put_name_for_space(ir_name(ir_callee(call)), ir_space(named), &name);
    LLVMValueRef made = builtin_call_mangled(b, name.data, LLVMTypeOf(call), args, count);
    clp_buf_free(&name);
    seam_copy_function_attributes(ir_callee(made), ir_callee(call));
    ir_replace(call, made);
    if (LLVMIsAInstruction(generic) && !LLVMGetFirstUse(generic))
        ir_replace(generic, NULL);
}

static bool is_generic_overload(LLVMValueRef function, const char *prefix, unsigned index)
{
    const char *name = ir_name(function);
    if (!LLVMIsDeclaration(function) || !clp_span_starts(builtin_base_name(name), prefix))
        return false;
    if (!strstr(name, GENERIC_POINTER) || index >= LLVMCountParams(function))
        return false;
    LLVMValueRef param = LLVMGetParam(function, index);
    return ir_is_pointer(LLVMTypeOf(param)) && ir_space(param) == IR_GENERIC;
}

void pass_named_spaces(LLVMModuleRef module, const char *prefix, unsigned index)
{
    ir_values calls = {0};
    FOR_FUNCTIONS (function, module) {
        if (!is_generic_overload(function, prefix, index))
            continue;
        FOR_USES (use, function)
            if (ir_callee(LLVMGetUser(use)) == function)
                ir_push(&calls, LLVMGetUser(use));
    }
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef overload = ir_callee(calls.items[i]);
        call_with_named_pointer(calls.items[i], index);
        if (!LLVMGetFirstUse(overload))
            LLVMDeleteFunction(overload);
    }
    ir_values_free(&calls);
}
