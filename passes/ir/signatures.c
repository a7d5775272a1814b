#include "ir/signatures.h"

#include "format/signature.h"
#include "ir/metadata.h"

#include <inttypes.h>

static const char *text_of(LLVMValueRef kernel, const char *node, unsigned index)
{
    return md_text(md_of_function(kernel, node), index);
}

static void describe_argument(LLVMValueRef kernel, unsigned index, clp_buf *out)
{
    /* No argument is generic, and the GPUs' own targets give constant that number. */
    static const char *const spaces[] = {"private", "global", "constant", "local", "constant"};
    LLVMValueRef param = LLVMGetParam(kernel, index);
    LLVMTypeRef type = LLVMTypeOf(param);
    unsigned space = ir_is_pointer(type) ? LLVMGetPointerAddressSpace(type) : IR_PRIVATE;
    LLVMTypeRef measured = ir_is_pointer(type) ? seam_pointee(type) : type;
    clp_buf size = {0};
    if (measured && LLVMTypeIsSized(measured))
        clp_buf_printf(
            &size, "%llu",
            LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel)), measured));
    const char *name = text_of(kernel, "kernel_arg_name", index);
    clp_write_argument(
        &(clp_argument){
            .name = *name ? name : ir_name(param),
            .type = text_of(kernel, "kernel_arg_type", index),
            .base_type = text_of(kernel, "kernel_arg_base_type", index),
            .space = space < CLP_COUNT(spaces) ? spaces[space] : "generic",
            .access = text_of(kernel, "kernel_arg_access_qual", index),
            .qualifiers = text_of(kernel, "kernel_arg_type_qual", index),
            .size = clp_buf_str(&size),
        },
        out);
    clp_buf_free(&size);
}

void describe_kernels(LLVMModuleRef module, clp_buf *out)
{
    FOR_FUNCTIONS (kernel, module) {
        if (!ir_is_kernel(kernel) || LLVMIsDeclaration(kernel))
            continue;
        LLVMValueRef required = md_of_function(kernel, "reqd_work_group_size");
        clp_buf size = {0};
        for (unsigned i = 0; i < md_count(required); i++)
            clp_buf_printf(&size, "%s%" PRIu64, i ? "," : "", md_number(required, i));
        clp_write_kernel(&(clp_kernel){.name = ir_name(kernel), .group_size = clp_buf_str(&size)},
                         out);
        clp_buf_free(&size);
        for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
            describe_argument(kernel, i, out);
    }
}
