/* After the optimiser, checks that PTX can hold the module. Everything that it cannot is listed in
 * one message, so that the user learns it all from one compile. A refusal drops only NVIDIA's
 * forms, and a bundle goes on with its others. */
#include "format/signature.h"
#include "targets/nvptx/device/folds.h"
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

/* The limit on the size of a kernel's arguments from PTX 8.1 on, and the GPUs that have it. */
enum { MOST_PARAMETER_BYTES = 32764, FIRST_SM_WITH_MOST = 70 };

static void check_argument(const clp_argument *argument, clp_list *lacking)
{
    bool is_unknown_image = clp_argument_is_image(argument) && !nvptx_takes_image(argument);
    if (clp_has_word(argument->qualifiers, "pipe"))
        clp_list_add_once(lacking, "pipe");
    else if (is_unknown_image || clp_equal(argument->base_type, "queue_t"))
        clp_list_add_once(lacking, argument->base_type);
}

static void check_argument_types(const target_code *code, clp_list *lacking)
{
    clp_signatures all;
    clp_signatures_read(code->kernels, &all);
    for (size_t i = 0; i < all.count; i++) {
        const clp_kernel *kernel = &all.kernels[i];
        for (size_t k = 0; k < kernel->argument_count; k++)
            check_argument(&kernel->arguments[k], lacking);
    }
    clp_signatures_free(&all);
}

static void check_argument_sizes(const target_code *code, clp_list *lacking)
{
    uint64_t bytes = nvptx_most_parameter_bytes(code->module);
    bool has_old_limit = nvptx_oldest_sm(code->options.arches) < FIRST_SM_WITH_MOST;
    if (bytes > MOST_PARAMETER_BYTES)
        clp_list_addf(lacking, "arguments of more than %d bytes", MOST_PARAMETER_BYTES);
    else if (bytes > NVPTX_OLD_PARAMETER_BYTES && has_old_limit)
        clp_list_addf(lacking, "arguments of more than %d bytes before --arch=sm_%d",
                      NVPTX_OLD_PARAMETER_BYTES, FIRST_SM_WITH_MOST);
}

target_status nvptx_refuse(target_code *code)
{
    clp_list lacking = {0};
    gpu_list_unsupported(code->module, WARP_SIZE, &lacking);
    LLVMValueRef alias = LLVMGetFirstGlobalAlias(code->module);
    if (alias)
        clp_list_addf(&lacking, "the alias '%s'", ir_name(alias));
    if (!code->options.is_object) {
        gpu_list_undefined(code->module, NVPTX_PRINTF, &lacking);
        check_argument_types(code, &lacking);
    }
    check_argument_sizes(code, &lacking);
    nvptx_list_bad_names(code->module, &lacking);

    if (lacking.count > 0) {
        clp_buf text = {0};
        clp_list_join(&lacking, ", ", &text);
        target_refuse(code, NVPTX_FORMS, "not supported for NVIDIA: %s", text.data);
        clp_buf_free(&text);
    }
    clp_list_free(&lacking);
    target_check_variables(code, NVPTX_FORMS, "PTX", NULL);
    return TARGET_DONE;
}
