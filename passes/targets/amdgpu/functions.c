/* Gives functions the calling conventions and the attributes that AMD's back end expects: which are
 * kernels, how large their work-groups may be, and which GPU each function is for. */
#include "ir/metadata.h"
#include "targets/amdgpu/amdgpu.h"

#include <inttypes.h>

#define GROUP_SIZES "amdgpu-flat-work-group-size"

/* The driver's default for CL_DEVICE_MAX_WORK_GROUP_SIZE. A larger bound costs registers. */
enum { MOST_WORK_ITEMS = 256 };

/* Allows the one size that reqd_work_group_size gives, or else 1 to MOST_WORK_ITEMS. */
static void allow_group_sizes(LLVMValueRef kernel)
{
    LLVMValueRef required = md_of_function(kernel, "reqd_work_group_size");
    uint64_t count = 1;
    for (unsigned i = 0; i < md_count(required); i++)
        count *= md_number(required, i);
    clp_buf range = {0};
    clp_buf_printf(&range, "%" PRIu64 ",%" PRIu64, count, required ? count : MOST_WORK_ITEMS);
    LLVMAddTargetDependentFunctionAttr(kernel, GROUP_SIZES, range.data);
    clp_buf_free(&range);
}

void amdgpu_mark_kernels(LLVMModuleRef module)
{
    gpu_set_conventions(module, LLVMAMDGPUKERNELCallConv);
    FOR_FUNCTIONS (function, module) {
        if (!ir_is_kernel(function))
            continue;
        LLVMSetVisibility(function, LLVMProtectedVisibility);
        if (!ir_text_attribute(function, GROUP_SIZES).size)
            allow_group_sizes(function);
    }
}

void amdgpu_add_features(LLVMValueRef function, const char *features)
{
    clp_span own = ir_text_attribute(function, "target-features");
    clp_buf all = {0};
    clp_buf_printf(&all, "%.*s%s%s", (int)own.size, own.data, own.size ? "," : "", features);
    LLVMAddTargetDependentFunctionAttr(function, "target-features", all.data);
    clp_buf_free(&all);
}

/* A function's own list of features takes the place of the machine's, so the machine's features are
 * added to each list. */
void amdgpu_set_attributes(LLVMModuleRef module, const amdgpu_gpu *gpu)
{
    FOR_FUNCTIONS (function, module) {
        if (LLVMGetIntrinsicID(function))
            gpu_drop_convergence(function);
        if (LLVMIsDeclaration(function))
            continue;
        amdgpu_add_features(function, gpu->features);
        LLVMAddTargetDependentFunctionAttr(function, "target-cpu", gpu->id.processor);
        LLVMAddTargetDependentFunctionAttr(function, "denormal-fp-math", "ieee,ieee");
        LLVMAddTargetDependentFunctionAttr(function, "denormal-fp-math-f32",
                                           gpu->flushes_denormals ? "preserve-sign,preserve-sign"
                                                                  : "ieee,ieee");
    }
}
