/* Gives functions the calling conventions and attributes that the back end expects.
 *
 * Older LLVMs read a kernel's properties from the module's nvvm.annotations, and newer ones from
 * the kernel's attributes, so the size of its group and its limit on registers go in both. */
#include "ir/metadata.h"
#include "targets/nvptx/nvptx.h"

#include <inttypes.h>
#include <string.h>

#define REGISTER_LIMIT "nvvm.maxnreg"

static const LLVMAttributeIndex WHOLE_FUNCTION = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

void nvptx_annotate(LLVMValueRef kernel, const char *key, uint64_t value)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef operands[] = {kernel, md_string(context, key), ir_i32(context, (unsigned)value)};
    LLVMValueRef annotation = md_node(context, operands, CLP_COUNT(operands));
    LLVMAddNamedMetadataOperand(module, "nvvm.annotations", annotation);
}

/* Passes on the kernel's reqd_work_group_size, if it has one. */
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

/* The limit may have come with the kernel's object. */
static void annotate_register_limit(LLVMValueRef kernel)
{
    clp_span limit = ir_text_attribute(kernel, REGISTER_LIMIT);
    if (limit.size)
        nvptx_annotate(kernel, "maxnreg", clp_number_after(limit.data, ""));
}

void nvptx_mark_kernels(LLVMModuleRef module)
{
    /* The annotations that Clang wrote may name kernels that have since been deleted. */
    seam_erase_named_metadata(module, "nvvm.annotations");
    gpu_set_conventions(module, LLVMPTXKernelCallConv);
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function); /* inlining may delete the function */
        if (ir_is_kernel(function)) {
            require_group_size(function);
            annotate_register_limit(function);
        } else if (clp_starts_with(ir_name(function), "__clang_ocl_kern_imp_")) {
            /* Clang 22 puts a kernel's body in such a function, and for this target forbids the
             * optimiser to inline it. */
            ir_inline_everywhere(function);
        }
    }
}

static void set_limit_attribute(LLVMValueRef kernel, unsigned count)
{
    clp_buf text = {0};
    clp_buf_printf(&text, "%u", count);
    ir_set_text_attribute(kernel, REGISTER_LIMIT, clp_buf_str(&text));
    clp_buf_free(&text);
}

void nvptx_limit_registers(LLVMModuleRef module, unsigned count)
{
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function))
            set_limit_attribute(function, count);
}

bool nvptx_has_register_limit(LLVMValueRef kernel)
{
    return ir_text_attribute(kernel, REGISTER_LIMIT).size > 0;
}

void nvptx_set_register_limit(LLVMValueRef kernel, unsigned count)
{
    set_limit_attribute(kernel, count);
    annotate_register_limit(kernel);
}

static void remove_text_attribute(LLVMValueRef function, const char *key)
{
    LLVMRemoveStringAttributeAtIndex(function, WHOLE_FUNCTION, key, (unsigned)strlen(key));
}

void nvptx_set_attributes(LLVMModuleRef module, bool flushes_denormals)
{
    FOR_FUNCTIONS (function, module) {
        /* A library's functions name the oldest GPU, and LLVM would not inline them into functions
         * that name another. */
        remove_text_attribute(function, "target-features");
        remove_text_attribute(function, "target-cpu");
        if (LLVMGetIntrinsicID(function))
            gpu_drop_convergence(function);
        if (flushes_denormals && !LLVMIsDeclaration(function))
            LLVMAddTargetDependentFunctionAttr(function, "denormal-fp-math-f32",
                                               "preserve-sign,preserve-sign");
    }
}

/* The size of a kernel's arguments, laid out as the members of a struct. */
static uint64_t parameter_bytes(LLVMValueRef kernel)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    uint64_t bytes = 0;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMAttributeRef by_value = ir_param_attribute(kernel, i, "byval");
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, i));
        if (by_value) /* the IR has a pointer, but the driver passes what it points to */
            type = LLVMGetTypeAttributeValue(by_value);
        uint64_t alignment = LLVMABIAlignmentOfType(layout, type);
        uint64_t offset = (bytes + alignment - 1) / alignment * alignment;
        bytes = offset + LLVMABISizeOfType(layout, type);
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
