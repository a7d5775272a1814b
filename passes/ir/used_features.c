#include "ir/used_features.h"

#include "ir/builtins.h"

#include <string.h>

typedef struct {
    bool fp64, fp16, generic;
} type_features;

static void note_type(LLVMTypeRef type, type_features *found)
{
    type = ir_scalar(type);
    if (LLVMGetTypeKind(type) == LLVMDoubleTypeKind)
        found->fp64 = true;
    if (LLVMGetTypeKind(type) == LLVMHalfTypeKind)
        found->fp16 = true;
    if (ir_is_pointer(type) && LLVMGetPointerAddressSpace(type) == IR_GENERIC)
        found->generic = true;
}

/* An image parameter shows in a mangled name, as "ocl_image2d_ro" and the like. */
static void note_builtin(LLVMValueRef function, clp_list *features)
{
    const char *name = ir_name(function);
    clp_span base = builtin_base_name(name);
    if (strstr(name, "ocl_image"))
        clp_list_add_once(features, "images");
    if (clp_span_starts(base, "write_image") && strstr(name, "ocl_image3d"))
        clp_list_add_once(features, "cl_khr_3d_image_writes");
    if (clp_span_starts(base, "atom") && ir_int_bits(ir_result_type(function)) == 64)
        clp_list_add_once(features, "cl_khr_int64_base_atomics");
}

void module_features(LLVMModuleRef module, clp_list *features)
{
    type_features found = {0};
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function))
            note_builtin(function, features);
        FOR_BODY (instruction, function) {
            note_type(LLVMTypeOf(instruction), &found);
            if (LLVMIsAStoreInst(instruction))
                note_type(LLVMTypeOf(LLVMGetOperand(instruction, IR_STORE_VALUE)), &found);
        }
    }
    if (found.fp64)
        clp_list_add_once(features, "cl_khr_fp64");
    if (found.fp16)
        clp_list_add_once(features, "cl_khr_fp16");
    if (found.generic)
        clp_list_add_once(features, "__opencl_c_generic_address_space");
}
