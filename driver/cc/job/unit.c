#include "cc/job/unit.h"

#include "cc/job/outputs.h"
#include "common/clashes.h"
#include "common/whole_files.h"

#include <stdio.h>

const char *unit_level(const code_options *o, bool is_fallback)
{
    if (is_fallback || clp_list_has(&o->source.build, "-cl-opt-disable"))
        return "0";
    return o->pipeline.level ? o->pipeline.level : "2";
}

bool unit_has_level(const unit *u, const char *level)
{
    return clp_equal(unit_level(&u->options->code, u->request.is_fallback), level);
}

bool unit_reads_spir(const unit *u)
{
    return u->has_ir_input && !u->read_as->retarget;
}

const char *unit_standard(const unit *u)
{
    const char *standard = clp_list_value(&u->build, "-cl-std=");
    CLP_ASSERT(standard != NULL);
    return standard;
}

bool unit_is_quiet(const unit *u)
{
    return clp_list_has(&u->build, "-w");
}

void unit_tell(unit *u, const char *place, const char *kind, const char *text)
{
    clp_buf line = {0};
    clp_buf_printf(&line, "%s: %s: %s\n", place, kind, text);
    if (!unit_is_quiet(u) && !clp_list_has(&u->told, line.data))
        say("%s", line.data);
    clp_list_add_once(&u->told, line.data);
    clp_buf_free(&line);
}

void unit_save_temp(const unit *u, const char *ending, clp_span data)
{
    clp_buf path = {0};
    outputs_temp_stem(u->request.job, &path);
    if (u->options->variants.are_given)
        clp_buf_printf(&path, ".variant%td", u->request.variant - u->request.job->variants->items);
    clp_buf_puts(&path, ending);
    for (size_t i = 0; i < u->files.dependencies.count; i++)
        clashes_note_read(u->files.dependencies.items[i]);
    if (!clashes_first()) /* the parent meets the same clash, and reports it */
        write_output(path.data, data);
    clp_buf_free(&path);
}

exit_status status_of_target(target_status status)
{
    static const exit_status statuses[] = {[TARGET_DONE] = STATUS_DONE,
                                           [TARGET_BAD_INPUT] = STATUS_BAD_INPUT,
                                           [TARGET_BAD_USAGE] = STATUS_BAD_USAGE,
                                           [TARGET_BUG] = STATUS_INTERNAL};
    return statuses[status];
}

/* Marks the forms that the target refused for `reason` as reported, and appends their titles. */
static void take_refused(unit *u, const char *reason, clp_buf *titles)
{
    FOR_FORMS (form, CLP_ALL_FORMS) {
        if (!clp_equal(clp_buf_str(&u->code.refusals[form]), reason))
            continue;
        if (titles->size)
            clp_buf_puts(titles, " or ");
        clp_buf_puts(titles, CLP_FORMS[form]->title);
        u->refused |= CLP_FORM_BIT(form);
    }
}

/* Whether other units make the same forms for other GPUs. */
static bool has_other_gpus(const unit *u)
{
    clp_list arches = {0};
    if (u->request.arch)
        clp_arches_of(u->request.target->forms, &u->options->code.target.arches, &arches);
    bool has_others = arches.count > 1;
    clp_list_free(&arches);
    return has_others;
}

void unit_warn_of_lack(const unit *u, const char *lacking, const char *reason)
{
    clp_buf holder = {0};
    variant_name_holder(u->request.variant, &holder);
    warn("%s: %s has no %s: %s", u->name, holder.data, lacking, reason);
    clp_buf_free(&holder);
}

/* Gives one message for all the forms that were refused for `reason`. */
static exit_status report_refusal(unit *u, const char *reason)
{
    const char *vendor = u->request.target->vendor_without_il;
    bool has_source = u->plan->forms & CLP_FORM_BIT(CLP_SOURCE);
    bool has_opencl_c = u->plan->forms & CLP_FORM_BIT(CLP_OPENCL_C);
    clp_buf titles = {0};
    take_refused(u, reason, &titles);
    bool has_other_form = (u->plan->forms & ~u->refused) || has_other_gpus(u);
    exit_status status = STATUS_DONE;
    if (u->options->code.job.strict || !has_other_form) {
        const char *advice = "";
        if (vendor && !has_source && !has_opencl_c)
            advice = ". A bundle with --emit=source serves it from the source";
        status = fail(STATUS_BAD_INPUT, "%s: %s%s", u->name, reason, advice);
    } else {
        if (vendor && (has_source || has_opencl_c) && !u->code.forms)
            clp_buf_printf(&titles, ", so %s will get %s", vendor,
                           has_opencl_c ? "OpenCL C" : "the source");
        unit_warn_of_lack(u, titles.data, reason);
    }
    clp_buf_free(&titles);
    return status;
}

static exit_status report_new_refusals(unit *u)
{
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_buf *reason = &u->code.refusals[form];
        if (!reason->size || (u->refused & CLP_FORM_BIT(form)))
            continue;
        exit_status status = report_refusal(u, reason->data);
        if (status)
            return status;
    }
    return STATUS_DONE;
}

exit_status unit_report(unit *u, target_status status)
{
    target_code *code = &u->code;
    for (size_t i = 0; i < code->warnings.count; i++)
        warn("%s %s", u->name, code->warnings.items[i]);
    clp_list_free(&code->warnings);
    if (code->advice)
        unit_tell(u, "clpipe", ADVICE_KIND, code->advice);
    if (status == TARGET_BUG)
        (void)snprintf(u->progress->bug, sizeof u->progress->bug, "%s", code->error.data);
    if (status)
        return fail(status_of_target(status), "%s: %s", u->name, clp_buf_str(&code->error));
    return report_new_refusals(u);
}

exit_status unit_run_step(unit *u, target_step *step)
{
    if (!u->code.forms)
        return STATUS_DONE;
    return unit_report(u, step(&u->code));
}

const char *unit_keep(unit *u, clp_buf *text)
{
    const char *kept = clp_bundle_keep(&u->result->bundle, clp_buf_span(text)).data;
    clp_buf_truncate(text, 0);
    return kept;
}
