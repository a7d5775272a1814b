/* The link stage: keeps what the kernels reach, and checks that the inputs fit together. */
#include "link/link.h"
#include "cc/stages/stages.h"
#include "frontend/own_functions.h"
#include "ir/prune.h"
#include "link/spec_constants.h"

static exit_status check_chosen_kernels(const unit *u)
{
    const clp_list *chosen = &u->options->code.source.kernels;
    for (size_t i = 0; i < chosen->count; i++) {
        LLVMValueRef kernel = LLVMGetNamedFunction(u->code.module, chosen->items[i]);
        if (!kernel || !ir_is_kernel(kernel) || LLVMIsDeclaration(kernel))
            return fail(STATUS_BAD_INPUT, "--kernel=%s: %s has no kernel of that name",
                        chosen->items[i], u->name);
    }
    return STATUS_DONE;
}

/* Checks the specialisation constants, and says what becomes of them outside SPIR-V. */
static bool review_spec_constants(unit *u, clp_buf *error)
{
    clp_list ids = {0};
    clp_buf text = {0};
    bool ok = spec_list_ids(u->code.module, &ids, error);
    if (ok && ids.count && !u->options->output.object && u->code.forms & ~CLP_FORM_BIT(CLP_SPIRV)) {
        clp_buf_puts(&text, "outside SPIR-V, specialisation constants take their defaults: id ");
        clp_list_join(&ids, ", ", &text);
        unit_tell(u, u->name, "note", text.data);
    }
    clp_list_free(&ids);
    clp_buf_free(&text);
    return ok;
}

static exit_status join_inputs(unit *u)
{
    clp_buf error = {0};
    bool ok = review_spec_constants(u, &error) && link_bind_calls(u->code.module, &error);
    if (!ok)
        fail(STATUS_BAD_INPUT, "%s", clp_buf_str(&error));
    clp_buf_free(&error);
    return ok ? STATUS_DONE : STATUS_BAD_INPUT;
}

exit_status stage_link(unit *u)
{
    own_functions_claim_defined(u->code.module);
    exit_status status = check_chosen_kernels(u);
    if (!status)
        status = join_inputs(u);
    if (status)
        return status;
    link_step_by_elements(u->code.module);
    link_keep_printf_apart(u->code.module);
    if (u->options->output.object && (u->code.forms & CLP_FORM_BIT(CLP_SPIRV)))
        link_import_arrays_as_elements(u->code.module);
    if (u->options->output.object)
        return STATUS_DONE;
    own_functions_release_undefined(u->code.module);
    if (!(u->code.forms &
          CLP_FORM_BIT(CLP_SPIRV))) /* early, so that the optimiser can use the values */
        spec_settle(u->code.module,
                    u->code.forms & clp_late_forms() ? u->request.target->build_late : NULL);
    pass_prune(u->code.module, &u->options->code.source.kernels);
    FOR_FUNCTIONS (function, u->code.module)
        if (ir_is_kernel(function))
            return STATUS_DONE;
    if (!clp_list_has(&u->build, "-w"))
        warn("%s has no kernel, so the output is empty; -c keeps other functions", u->name);
    return STATUS_DONE;
}
