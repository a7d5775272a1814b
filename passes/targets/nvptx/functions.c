/* Gives functions the conventions and attributes that the back end expects. */
#include "ir/metadata.h"
#include "targets/nvptx/nvptx.h"

#include <inttypes.h>

static const LLVMAttributeIndex WHOLE_FUNCTION = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

void nvptx_annotate(LLVMValueRef kernel, const char *key, uint64_t value)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef operands[] = {kernel, md_string(context, key), ir_i32(context, (unsigned)value)};
    LLVMAddNamedMetadataOperand(module, "nvvm.annotations", md_node(context, operands, 3));
}

/* Older LLVMs read the annotations, and newer ones the attribute. */
static void require_group_size(LLVMValueRef kernel)
{
    static const char *const axes[] = {"reqntidx", "reqntidy", "reqntidz"};
    LLVMValueRef size = md_of_function(kernel, "reqd_work_group_size");
    clp_buf text = {0};
    for (unsigned i = 0; i < md_count(size) && i < CLP_COUNT(axes); i++) {
        nvptx_annotate(kernel, axes[i], md_number(size, i));
        clp_buf_printf(&text, "%s%" PRIu64, i ? "," : "", md_number(size, i));
    }
    if (text.size)
        LLVMAddTargetDependentFunctionAttr(kernel, "nvvm.reqntid", text.data);
    clp_buf_free(&text);
}

void nvptx_mark_kernels(LLVMModuleRef module)
{
    seam_erase_named_metadata(module, "nvvm.annotations"); /* they name kernels that are gone */
    gpu_set_conventions(module, LLVMPTXKernelCallConv);
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (ir_is_kernel(function))
            require_group_size(function);
        /* Clang 22 puts a kernel's body there, and for this target forbids inlining it. */
        else if (clp_starts_with(ir_name(function), "__clang_ocl_kern_imp_"))
            ir_inline_everywhere(function);
    }
}

void nvptx_limit_registers(LLVMModuleRef module, unsigned count)
{
    clp_buf text = {0};
    clp_buf_printf(&text, "%u", count);
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function)) {
            nvptx_annotate(function, "maxnreg", count);
            LLVMAddTargetDependentFunctionAttr(function, "nvvm.maxnreg", clp_buf_str(&text));
        }
    clp_buf_free(&text);
}

void nvptx_set_attributes(LLVMModuleRef module, bool flushes_denormals)
{
    FOR_FUNCTIONS (function, module) {
        /* A library's functions name the oldest GPU, and would not be inlined into ours. */
        LLVMRemoveStringAttributeAtIndex(function, WHOLE_FUNCTION, "target-features", 15);
        LLVMRemoveStringAttributeAtIndex(function, WHOLE_FUNCTION, "target-cpu", 10);
        if (LLVMGetIntrinsicID(function))
            gpu_drop_convergence(function);
        if (flushes_denormals && !LLVMIsDeclaration(function))
            LLVMAddTargetDependentFunctionAttr(function, "denormal-fp-math-f32",
                                               "preserve-sign,preserve-sign");
    }
}

static uint64_t parameter_bytes(LLVMValueRef kernel)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    uint64_t bytes = 0;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMAttributeRef by_value = ir_param_attribute(kernel, i, "byval");
        LLVMTypeRef type =
            by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(kernel, i));
        uint64_t alignment = LLVMABIAlignmentOfType(layout, type);
        bytes = (bytes + alignment - 1) / alignment * alignment + LLVMABISizeOfType(layout, type);
    }
    return bytes;
}

uint64_t nvptx_most_parameter_bytes(LLVMModuleRef module)
{
    uint64_t most = 0;
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function) && parameter_bytes(function) > most)
            most = parameter_bytes(function);
    return most;
}
