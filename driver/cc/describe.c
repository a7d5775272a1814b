/* Kernels' signatures, from the metadata that Clang and the SPIR-V reader attach. */
#include "cc/job.h"
#include "format/signature.h"
#include "format/sniff.h"
#include "ir/metadata.h"
#include "ir/used_features.h"
#include "seam/spirv.h"

#include <inttypes.h>

static const char *text_of(LLVMValueRef kernel, const char *node, unsigned index)
{
    return md_text(md_of_function(kernel, node), index);
}

static void describe_argument(LLVMValueRef kernel, unsigned index, clp_buf *out)
{
    static const char *const spaces[] = {"private", "global", "constant", "local"};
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

/* With no translator to read it, SPIR-V gives its needs but not its kernels. */
static exit_status read_needs(const job *j, clp_span spirv, clp_list *needs)
{
    clp_buf error = {0};
    exit_status status = clp_spirv_needs(spirv, needs, &error)
                             ? STATUS_DONE
                             : fail(STATUS_BAD_INPUT, "%s: %s", j->inputs[0], error.data);
    clp_buf_free(&error);
    return status;
}

exit_status stage_describe(job *j)
{
    clp_span data;
    clp_list features = {0};
    exit_status status = job_read_input(j, j->inputs[0], &data);
    if (status)
        return status;
    clp_form form = clp_sniff_form(data);
    if (form == CLP_SPIRV && seam_spirv_writer() != SEAM_TRANSLATOR) {
        status = read_needs(j, data, &features);
    } else if (!(status = stage_read(j))) {
        describe_kernels(j->module, &j->kernels);
        module_features(j->module, &features);
    }
    if (!status)
        add_binary(j, form, data, &features);
    clp_list_free(&features);
    return status;
}
