/* The builtins that ask where a generic pointer points. Other builtins need nothing for it: private
 * and generic pointers are the same here, in their mangled names too. */
#include "targets/nvptx/bodies.h"

/* OpenCL's local memory is PTX's shared, and its private memory is PTX's local. */
#define IS_SHARED "llvm.nvvm.isspacep.shared"
static const char *const CASTS[][3] = {
    {"__to_global", "llvm.nvvm.isspacep.global", "cvta.to.global.u64"},
    {"__to_local", IS_SHARED, "cvta.to.shared.u64"},
    {"__to_private", "llvm.nvvm.isspacep.local", NULL},
};

/* LLVM would join a cast with the one that made the pointer generic, and has no instruction for a
 * cast from local to global. */
static LLVMValueRef convert(LLVMBuilderRef b, const char *instruction, LLVMValueRef pointer,
                            LLVMTypeRef type)
{
    if (!instruction)
        return pointer;
    LLVMTypeRef integer = LLVMInt64TypeInContext(LLVMGetTypeContext(type));
    LLVMValueRef address = LLVMBuildPtrToInt(b, pointer, integer, "");
    return LLVMBuildIntToPtr(b, nvptx_instruction(b, instruction, integer, &address, 1), type, "");
}

static LLVMValueRef ask(LLVMBuilderRef b, const char *intrinsic, LLVMValueRef pointer)
{
    LLVMTypeRef truth = LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(pointer)));
    return builtin_call_mangled(b, intrinsic, truth, &pointer, 1);
}

static void define(LLVMValueRef builtin, const char *name)
{
    enum { LOCAL_FENCE = 1, GLOBAL_FENCE = 2 };
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMTypeRef type = body_result_type(builtin);
    if (clp_equal(name, "get_fence")) {
        LLVMBuilderRef b = body_start(builtin, args);
        LLVMBuildRet(b, ir_select(b, ask(b, IS_SHARED, args[0]), ir_int(type, LOCAL_FENCE),
                                  ir_int(type, GLOBAL_FENCE)));
    }
    for (size_t i = 0; i < CLP_COUNT(CASTS); i++) {
        if (!clp_equal(name, CASTS[i][0]))
            continue;
        LLVMBuilderRef b = body_start(builtin, args);
        LLVMValueRef named = convert(b, CASTS[i][2], args[0], type);
        LLVMBuildRet(b, ir_select(b, ask(b, CASTS[i][1], args[0]), named, LLVMConstNull(type)));
    }
}

void nvptx_define_spaces(LLVMModuleRef module)
{
    body_each_missing(module, define);
}
