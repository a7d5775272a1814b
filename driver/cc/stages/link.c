/* The link stage. The read stage has put the inputs into one module, and this stage makes them fit
 * together as if they had been one file. Unless the output is an object, for a later link, it then
 * keeps only what the kernels reach. */
#include "link/link.h"
#include "cc/stages/late.h"
#include "cc/stages/stages.h"
#include "frontend/own_functions.h"
#include "ir/prune.h"
#include "link/spec_constants.h"
#include "upgrade/upgrade.h"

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
    bool ok = spec_list_ids(u->code.module, &ids, error);
    bool has_other_forms = u->code.forms & ~CLP_FORM_BIT(CLP_SPIRV);
    if (ok && ids.count && has_other_forms && !u->options->output.object) {
        clp_buf text = {0};
        clp_buf_puts(&text, "outside SPIR-V, specialisation constants take their defaults: id ");
        clp_list_join(&ids, ", ", &text);
        unit_tell(u, u->name, "note", text.data);
        clp_buf_free(&text);
    }
    clp_list_free(&ids);
    return ok;
}

static exit_status join_inputs(unit *u)
{
    clp_buf error = {0};
    bool ok = review_spec_constants(u, &error);
    if (ok && unit_reads_spir(u))
        ok = upgrade_handles(u->code.module, &error);
    if (ok)
        ok = link_bind_calls(u->code.module, &error);
    exit_status status = STATUS_DONE;
    if (!ok)
        status = fail(STATUS_BAD_INPUT, "%s", clp_buf_str(&error));
    clp_buf_free(&error);
    return status;
}

static bool writes_spirv(const unit *u)
{
    return u->code.forms & CLP_FORM_BIT(CLP_SPIRV);
}

/* SPIR-V keeps every specialisation constant, and OpenCL C the late ones. */
static bool writer_needs_constants(const unit *u)
{
    bool writes_opencl_c = u->code.forms & CLP_FORM_BIT(CLP_OPENCL_C);
    return writes_spirv(u) || (writes_opencl_c && u->options->code.source.late.count);
}

static bool has_kernel(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function))
            return true;
    return false;
}

/* No other input will follow, so what is not defined or not used now never will be. */
static void close_program(unit *u)
{
    LLVMModuleRef module = u->code.module;
    own_functions_release_undefined(module);
    pass_prune(module, &u->options->code.source.kernels);
    late_note_unused(u);
    /* The constants go this early where they can, so that the optimiser can use their values. */
    if (!writer_needs_constants(u))
        spec_settle(module, late_builder(u));
    bool writes_spir = u->code.forms & CLP_FORM_BIT(CLP_SPIR);
    if (u->has_ir_input && writes_spir && clp_list_has(&u->profile, "cl_khr_fp64"))
        link_promote_printf_floats(module);
    if (!has_kernel(module) && !unit_is_quiet(u))
        warn("%s has no kernel, so the output is empty; -c keeps other functions", u->name);
}

exit_status stage_link(unit *u)
{
    LLVMModuleRef module = u->code.module;
    own_functions_claim_defined(module);
    exit_status status = check_chosen_kernels(u);
    if (!status)
        status = join_inputs(u);
    if (status)
        return status;
    if (unit_reads_spir(u))
        link_define_padding(module);
    link_step_by_elements(module);
    link_keep_printf_apart(module);
    if (!u->options->output.object)
        close_program(u);
    else if (writes_spirv(u) && u->plan->goal != GOAL_RAW_OBJECT)
        link_import_arrays_as_elements(module);
    return STATUS_DONE;
}
