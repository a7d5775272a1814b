#include "targets/common/gpu.h"

#include "ir/metadata.h"
#include "legalise/legalise.h"
#include "seam/retype.h"

#include <inttypes.h>

void gpu_set_conventions(LLVMModuleRef module, LLVMCallConv of_kernels)
{
    FOR_FUNCTIONS (function, module) {
        bool is_kernel = ir_is_kernel(function);
        LLVMSetFunctionCallConv(function, is_kernel ? of_kernels : LLVMCCallConv);
        ir_values calls = ir_calls_of(function);
        for (size_t i = 0; i < calls.count; i++)
            LLVMSetInstructionCallConv(calls.items[i], LLVMCCallConv);
        for (size_t i = 0; is_kernel && i < calls.count; i++)
            seam_inline_call(calls.items[i]);
        ir_values_free(&calls);
    }
}

void gpu_drop_convergence(LLVMValueRef intrinsic)
{
    ir_values calls = ir_calls_of(intrinsic);
    for (size_t i = 0; i < calls.count; i++)
        ir_remove_attribute(calls.items[i], "convergent");
    ir_values_free(&calls);
}

bool gpu_leave_spir(LLVMModuleRef *module, clp_buf *error)
{
    if (!legalise_samplers(*module, error))
        return false;
    FOR_FUNCTIONS (function, *module)
        if (!LLVMIsDeclaration(function) && !legalise_images(function, error))
            return false;
    seam_keep_only_lines(*module);
    *module = seam_with_opaque_pointers(*module);
    /* In SPIR the null of every address space is 0, so a cast of a null is a null. */
    for (unsigned space = IR_PRIVATE; space < IR_GENERIC; space++) {
        gpu_fold_cast_of_null(*module, IR_GENERIC, space);
        gpu_fold_cast_of_null(*module, space, IR_GENERIC);
    }
    return true;
}

void gpu_list_unsupported(LLVMModuleRef module, unsigned sub_group_size, clp_list *names)
{
    if (LLVMGetNamedGlobal(module, "llvm.global_ctors"))
        clp_list_add(names, "constructors of global objects");
    FOR_FUNCTIONS (function, module) {
        LLVMValueRef size = md_of_function(function, "intel_reqd_sub_group_size");
        if (md_count(size) && md_number(size, 0) != sub_group_size)
            clp_list_addf(names,
                          "the sub-group size %" PRIu64 " that '%s' requires (it is always %u)",
                          md_number(size, 0), ir_name(function), sub_group_size);
    }
}

void gpu_list_undefined(LLVMModuleRef module, const char *supplied, clp_list *names)
{
    FOR_FUNCTIONS (function, module) {
        if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function) ||
            LLVMGetIntrinsicID(function) || clp_has_word(supplied, ir_name(function)))
            continue;
        clp_buf name = {0};
        seam_demangle(ir_name(function), ir_writer(&name));
        clp_list_add_once(names, name.data);
        clp_buf_free(&name);
    }
}

void gpu_fold_cast_of_null(LLVMModuleRef module, unsigned from, unsigned to)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef type = LLVMPointerTypeInContext(context, to);
    LLVMValueRef cast =
        LLVMConstAddrSpaceCast(LLVMConstNull(LLVMPointerTypeInContext(context, from)), type);
    if (LLVMIsAConstantExpr(cast))
        LLVMReplaceAllUsesWith(cast, LLVMConstNull(type));
}
