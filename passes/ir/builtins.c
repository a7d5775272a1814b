#include "ir/builtins.h"

#include <stdio.h>

LLVMValueRef builtin_call_mangled(LLVMBuilderRef b, const char *name, LLVMTypeRef result,
                                  LLVMValueRef *args, unsigned count)
{
    CLP_ASSERT(count <= BUILTIN_MAX_ARGS);
    LLVMModuleRef module = LLVMGetGlobalParent(ir_function_at(b));
    LLVMTypeRef types[BUILTIN_MAX_ARGS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(args[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function) {
        function = LLVMAddFunction(module, name, type);
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
        ir_add_attribute(function, "nounwind");
    }
    LLVMValueRef call = LLVMBuildCall2(b, type, function, args, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef builtin_call_pure_mangled(LLVMBuilderRef b, const char *name, LLVMTypeRef result,
                                       LLVMValueRef *args, unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(ir_function_at(b));
    bool is_new = !LLVMGetNamedFunction(module, name);
    LLVMValueRef call = builtin_call_mangled(b, name, result, args, count);
    if (is_new && !clp_starts_with(LLVMGetTarget(module), "spir")) {
        LLVMSetFunctionCallConv(ir_callee(call), LLVMCCallConv);
        LLVMSetInstructionCallConv(call, LLVMCCallConv);
    }
    seam_mark_pure(ir_callee(call));
    return call;
}

LLVMValueRef builtin_call(LLVMBuilderRef b, const builtin_signature *signature, LLVMTypeRef result,
                          LLVMValueRef *args)
{
    clp_buf name = {0};
    builtin_mangle(signature, &name);
    LLVMValueRef call = builtin_call_mangled(b, name.data, result, args, signature->count);
    clp_buf_free(&name);
    return call;
}

/* The mangled name of the type's element. */
static const char *mangle_scalar(LLVMTypeRef type, bool is_signed)
{
    static const struct {
        const char *as_unsigned, *as_signed, *as_real;
    } names[] = {
        [IR_8_BITS] = {"h", "c", ""},
        [IR_16_BITS] = {"t", "s", "Dh"},
        [IR_32_BITS] = {"j", "i", "f"},
        [IR_64_BITS] = {"m", "l", "d"},
    };
    ir_size_class size = ir_size_class_of(ir_scalar_bits(type));
    if (!ir_int_bits(type))
        return names[size].as_real;
    return is_signed ? names[size].as_signed : names[size].as_unsigned;
}

LLVMValueRef builtin_call_pure(LLVMBuilderRef b, const char *name, LLVMValueRef *args,
                               unsigned count)
{
    bool is_signed = !ir_int_bits(LLVMTypeOf(args[0]));
    return builtin_call_pure_as(b, name, args, count, is_signed);
}

LLVMValueRef builtin_call_pure_as(LLVMBuilderRef b, const char *name, LLVMValueRef *args,
                                  unsigned count, bool is_signed)
{
    CLP_ASSERT(count >= 1 && count <= BUILTIN_MAX_ARGS);
    builtin_signature signature = {.count = count};
    LLVMTypeRef result = LLVMTypeOf(args[0]);
    (void)snprintf(signature.name, sizeof signature.name, "%s", name);
    for (unsigned i = 0; i < count; i++) {
        builtin_param *param = &signature.params[i];
        param->lanes = ir_lanes(LLVMTypeOf(args[i]));
        (void)snprintf(param->scalar, sizeof param->scalar, "%s",
                       mangle_scalar(LLVMTypeOf(args[i]), is_signed));
    }
    LLVMValueRef call = builtin_call(b, &signature, result, args);
    seam_mark_pure(ir_callee(call));
    return call;
}

LLVMValueRef builtin_call_like(LLVMBuilderRef b, LLVMValueRef call,
                               const builtin_signature *signature, LLVMTypeRef result,
                               LLVMValueRef *args)
{
    LLVMValueRef made = builtin_call(b, signature, result, args);
    seam_copy_function_attributes(ir_callee(made), ir_callee(call));
    return made;
}

/* Returns whether any call was replaced. The function itself may be deleted. */
static bool rewrite_calls_of(LLVMValueRef function, builtin_rule *rule)
{
    builtin_signature signature;
    if (!LLVMIsDeclaration(function) || !builtin_parse(ir_name(function), &signature))
        return false;
    if (signature.count != LLVMCountParams(function))
        return false;

    ir_values calls = ir_calls_of(function);
    bool changed = false;
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef replacement = rule(calls.items[i], &signature);
        if (!replacement)
            break;
        ir_replace(calls.items[i], replacement);
        changed = true;
    }
    ir_values_free(&calls);
    if (changed && !LLVMGetFirstUse(function))
        LLVMDeleteFunction(function);
    return changed;
}

void builtin_rewrite_calls(LLVMModuleRef module, builtin_rule *rule)
{
    bool changed = true;
    while (changed) {
        changed = false;
        LLVMValueRef function = LLVMGetFirstFunction(module);
        while (function) {
            LLVMValueRef next = LLVMGetNextFunction(function);
            if (rewrite_calls_of(function, rule))
                changed = true;
            function = next;
        }
    }
}

LLVMValueRef builtin_hidden_false(LLVMValueRef before)
{
    LLVMBuilderRef b = ir_before(before);
    LLVMContextRef context = ir_context_of(before);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(before));
    LLVMValueRef dimension = ir_i32(context, 0);
    LLVMValueRef size = builtin_call_mangled(
        b, "_Z15get_global_sizej", LLVMIntPtrTypeInContext(context, layout), &dimension, 1);
    seam_mark_pure(ir_callee(size));
    return LLVMBuildIsNull(b, size, "");
}

void builtin_hide_operand(LLVMValueRef at, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(at, index), never = builtin_hidden_false(at);
    LLVMBuilderRef b = ir_before(at);
    LLVMValueRef zero = LLVMBuildSExt(b, never, LLVMTypeOf(value), ""); /* hides every bit */
    LLVMValueRef hidden = LLVMBuildXor(b, value, zero, "");
    if (LLVMIsAICmpInst(at)) /* LLVM would turn (x ^ zero) == 0 into x == zero */
        hidden = LLVMBuildAdd(b, hidden, zero, "");
    LLVMSetOperand(at, index, hidden);
}
