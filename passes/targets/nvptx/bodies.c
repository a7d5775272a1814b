#include "targets/nvptx/bodies.h"

#include <stdio.h>

void body_each_missing(LLVMModuleRef module, void (*define)(LLVMValueRef builtin, const char *name))
{
    FOR_FUNCTIONS (function, module) {
        const char *symbol = ir_name(function);
        if (!LLVMIsDeclaration(function) || !builtin_is_known(symbol) ||
            LLVMCountParams(function) > BUILTIN_MAX_ARGS)
            continue;
        clp_span base = builtin_base_name(symbol);
        if (base.size == 0) /* a few builtins, such as __to_global, are not mangled */
            base = clp_span_of(symbol);
        clp_buf name = {0};
        clp_buf_add(&name, base.data, base.size);
        define(function, clp_buf_str(&name));
        clp_buf_free(&name);
    }
}

bool body_read_signature(LLVMValueRef function, builtin_signature *signature)
{
    return builtin_parse(ir_name(function), signature) && signature->count > 0 &&
           signature->count == LLVMCountParams(function);
}

LLVMBuilderRef body_start(LLVMValueRef function, LLVMValueRef args[BUILTIN_MAX_ARGS])
{
    CLP_ASSERT(LLVMIsDeclaration(function));
    CLP_ASSERT(LLVMCountParams(function) <= BUILTIN_MAX_ARGS);
    if (args)
        LLVMGetParams(function, args);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    LLVMGlobalClearMetadata(function);
    ir_add_attribute(function, "alwaysinline");
    return ir_at_end(LLVMAppendBasicBlockInContext(context, function, ""));
}

LLVMTypeRef body_result_type(LLVMValueRef function)
{
    return LLVMGetReturnType(LLVMGlobalGetValueType(function));
}

void body_return(LLVMBuilderRef b, LLVMValueRef function, LLVMValueRef value)
{
    if (LLVMGetTypeKind(body_result_type(function)) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(b);
    else
        LLVMBuildRet(b, value);
}

bool body_is_scalar(const builtin_param *param, const char *mangled)
{
    return clp_equal(param->scalar, mangled);
}

bool body_is_signed(const builtin_param *param)
{
    return clp_has_word("c a s i l", param->scalar);
}

void body_set_scalar(builtin_param *param, const char *mangled)
{
    (void)snprintf(param->scalar, sizeof param->scalar, "%s", mangled);
}

void body_set_name(builtin_signature *signature, const char *name)
{
    (void)snprintf(signature->name, sizeof signature->name, "%s", name);
}
