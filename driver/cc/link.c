/* The link stage: keeps what the kernels reach, and checks that the inputs fit together. */
#include "cc/link.h"

#include "link/spec_constants.h"
#include "optimise/prune.h"
#include "source/build_options.h"
#include "source/own_functions.h"

void job_tell_once(job *j, const char *place, const char *kind, const char *text)
{
    clp_buf line = {0};
    clp_buf_printf(&line, "%s: %s: %s\n", place, kind, text);
    if (!clp_list_has(&j->build, "-w") && !clp_list_has(&j->warnings, line.data))
        say("%s", line.data);
    clp_list_add_once(&j->warnings, line.data);
    clp_buf_free(&line);
}

/* With source among the inputs, the command's -cl-* options are for that source, which has had its
 * say. With none, they can only be meant for the whole program. */
void job_merge_options(job *j, const job_inputs *inputs)
{
    clp_list merged = {0}, kept = {0}, warnings = {0};
    link_options_merge(&inputs->options, &merged, &warnings);
    for (size_t i = 0; i < j->build.count; i++) {
        const char *option = j->build.items[i];
        if (!clp_starts_with(option, "-cl-") || clp_equal(option, "-cl-opt-disable") ||
            (!inputs->has_source && clp_list_has(&j->options->build, option)))
            clp_list_add(&kept, option);
    }
    clp_list_free(&j->build);
    clp_options_merge(&merged, &kept, &j->build);
    for (size_t i = 0; i < warnings.count; i++)
        job_tell_once(j, "clpipe", "warning", warnings.items[i]);
    clp_list_free(&merged);
    clp_list_free(&kept);
    clp_list_free(&warnings);
}

static exit_status check_chosen_kernels(const job *j)
{
    const clp_list *chosen = &j->options->kernels;
    for (size_t i = 0; i < chosen->count; i++) {
        LLVMValueRef kernel = LLVMGetNamedFunction(j->module, chosen->items[i]);
        if (!kernel || !ir_is_kernel(kernel) || LLVMIsDeclaration(kernel))
            return fail(STATUS_BAD_INPUT, "--kernel=%s: %s has no kernel of that name",
                        chosen->items[i], j->inputs[0]);
    }
    return STATUS_DONE;
}

/* Checks the specialisation constants, and says what becomes of them outside SPIR-V. */
static bool review_spec_constants(job *j, clp_buf *error)
{
    clp_form_set forms = j->plan->forms;
    clp_list ids = {0};
    clp_buf text = {0};
    bool ok = spec_list_ids(j->module, &ids, error);
    if (ok && ids.count && !j->options->object &&
        ((forms & CLP_FORM_BIT(CLP_SPIR)) || (forms & CLP_FORM_BIT(CLP_PTX)) ||
         (forms & CLP_FORM_BIT(CLP_CUBIN)))) {
        clp_buf_puts(&text, "outside SPIR-V, specialisation constants take their defaults: id ");
        clp_list_join(&ids, ", ", &text);
        job_tell_once(j, j->inputs[0], "note", text.data);
    }
    clp_list_free(&ids);
    clp_buf_free(&text);
    return ok;
}

static exit_status join_inputs(job *j)
{
    clp_buf error = {0};
    bool ok = review_spec_constants(j, &error) && link_bind_calls(j->module, &error);
    if (!ok)
        fail(STATUS_BAD_INPUT, "%s", clp_buf_str(&error));
    clp_buf_free(&error);
    return ok ? STATUS_DONE : STATUS_BAD_INPUT;
}

exit_status stage_link(job *j)
{
    own_functions_claim_defined(j->module);
    exit_status status = check_chosen_kernels(j);
    if (!status)
        status = join_inputs(j);
    if (!status && j->options->object && (j->plan->forms & CLP_FORM_BIT(CLP_SPIRV)))
        link_import_arrays_as_elements(j->module);
    if (status || j->options->object)
        return status;
    own_functions_release_undefined(j->module);
    if (!(j->plan->forms &
          CLP_FORM_BIT(CLP_SPIRV))) /* early, so that the optimiser can use the values */
        spec_take_defaults(j->module);
    pass_prune(j->module, &j->options->kernels);
    FOR_FUNCTIONS (function, j->module)
        if (ir_is_kernel(function))
            return STATUS_DONE;
    if (!clp_list_has(&j->build, "-w"))
        warn("%s has no kernel, so the output is empty; -c keeps other functions", j->inputs[0]);
    return STATUS_DONE;
}
