/* Defines the builtins that ask where a generic pointer points: to_global, to_local, to_private and
 * get_fence. Other builtins need no overloads for generic pointers, since for NVPTX those are the
 * same as private ones, in mangled names too. */
#include "targets/nvptx/bodies.h"

/* OpenCL's local memory is PTX's shared, and its private memory is PTX's local. */
#define IS_SHARED "llvm.nvvm.isspacep.shared"

typedef struct {
    const char *builtin;    /* as Clang names it */
    const char *test;       /* the intrinsic that tells whether a pointer is in that space */
    const char *conversion; /* the instruction that converts the address, or NULL if it stays */
} space_cast;

static const space_cast CASTS[] = {
    {"__to_global", "llvm.nvvm.isspacep.global", "cvta.to.global.u64"},
    {"__to_local", IS_SHARED, "cvta.to.shared.u64"},
    {"__to_private", "llvm.nvvm.isspacep.local", NULL},
};

/* This is inline PTX and no addrspacecast. LLVM would join such a cast with the one that made the
 * pointer generic, and then has no instruction for, say, a cast from local to global. */
static LLVMValueRef convert(LLVMBuilderRef b, const char *instruction, LLVMValueRef pointer,
                            LLVMTypeRef type)
{
    if (!instruction)
        return pointer;
    LLVMTypeRef integer = LLVMInt64TypeInContext(LLVMGetTypeContext(type));
    LLVMValueRef address = LLVMBuildPtrToInt(b, pointer, integer, "");
    address = nvptx_instruction(b, instruction, integer, &address, 1);
    return LLVMBuildIntToPtr(b, address, type, "");
}

static LLVMValueRef test_space(LLVMBuilderRef b, const char *intrinsic, LLVMValueRef pointer)
{
    LLVMTypeRef truth = LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(pointer)));
    return builtin_call_mangled(b, intrinsic, truth, &pointer, 1);
}

static void define_get_fence(LLVMValueRef builtin)
{
    enum { LOCAL_FENCE = 1, GLOBAL_FENCE = 2 }; /* CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE */
    LLVMBuilderRef b = body_start(builtin, NULL);
    LLVMTypeRef type = body_result_type(builtin);
    LLVMValueRef is_local = test_space(b, IS_SHARED, LLVMGetFirstParam(builtin));
    LLVMBuildRet(b, ir_select(b, is_local, ir_int(type, LOCAL_FENCE), ir_int(type, GLOBAL_FENCE)));
}

/* The result is null unless the pointer is in the cast's space. */
static void define_cast(LLVMValueRef builtin, const space_cast *cast)
{
    LLVMBuilderRef b = body_start(builtin, NULL);
    LLVMTypeRef type = body_result_type(builtin);
    LLVMValueRef pointer = LLVMGetFirstParam(builtin);
    LLVMValueRef converted = convert(b, cast->conversion, pointer, type);
    LLVMValueRef is_in_space = test_space(b, cast->test, pointer);
    LLVMBuildRet(b, ir_select(b, is_in_space, converted, LLVMConstNull(type)));
}

static void define(LLVMValueRef builtin, const char *name)
{
    if (clp_equal(name, "get_fence"))
        define_get_fence(builtin);
    for (size_t i = 0; i < CLP_COUNT(CASTS); i++)
        if (clp_equal(name, CASTS[i].builtin))
            define_cast(builtin, &CASTS[i]);
}

void nvptx_define_spaces(LLVMModuleRef module)
{
    body_each_missing(module, define);
}
