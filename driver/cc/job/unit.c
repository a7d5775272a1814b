#include "cc/job/unit.h"

#include "cc/job/outputs.h"
#include "common/guard.h"

#include <stdio.h>

const char *unit_level(const compile_options *o, bool is_fallback)
{
    if (is_fallback || clp_list_has(&o->code.source.build, "-cl-opt-disable"))
        return "0";
    return o->code.pipeline.level ? o->code.pipeline.level : "2";
}

void unit_tell(unit *u, const char *place, const char *kind, const char *text)
{
    clp_buf line = {0};
    clp_buf_printf(&line, "%s: %s: %s\n", place, kind, text);
    if (!clp_list_has(&u->build, "-w") && !clp_list_has(&u->told, line.data))
        say("%s", line.data);
    clp_list_add_once(&u->told, line.data);
    clp_buf_free(&line);
}

void unit_save_temp(const unit *u, const char *ending, clp_span data)
{
    clp_buf path = {0};
    outputs_temp_stem(u->request.job, &path);
    if (u->options->code.source.variants.count)
        clp_buf_printf(&path, ".variant%zu", u->request.variant);
    clp_buf_puts(&path, ending);
    for (size_t i = 0; i < u->files.dependencies.count; i++)
        guard_note_read(u->files.dependencies.items[i]);
    if (!guard_clash()) /* the parent meets the same clash, and reports it */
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

/* Reports one reason, for all the forms that have it. */
static exit_status leave_out(unit *u, const char *reason)
{
    clp_form_set planned = u->request.job->plan->forms;
    const char *vendor = u->request.target->vendor;
    clp_buf titles = {0};
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (clp_equal(clp_buf_str(&u->code.refusals[form]), reason)) {
            clp_buf_printf(&titles, "%s%s", titles.size ? " or " : "", CLP_FORMS[form]->title);
            u->refused |= CLP_FORM_BIT(form);
        }
    bool has_source = planned & CLP_FORM_BIT(CLP_SOURCE);
    if (vendor && has_source && !u->code.forms)
        clp_buf_printf(&titles, ", so %s will get the source", vendor);
    exit_status status = STATUS_DONE;
    if (u->options->code.job.strict || !(planned & ~u->refused))
        status = fail(
            STATUS_BAD_INPUT, "%s: %s%s", u->name, reason,
            vendor && !has_source ? ". A bundle with --emit=source serves it from the source" : "");
    else
        warn("%s: the bundle has no %s: %s", u->name, titles.data, reason);
    clp_buf_free(&titles);
    return status;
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
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (code->refusals[form].size && !(u->refused & CLP_FORM_BIT(form)) &&
            leave_out(u, code->refusals[form].data))
            return STATUS_BAD_INPUT;
    return STATUS_DONE;
}

exit_status unit_run_step(unit *u, target_step *step)
{
    return u->code.forms ? unit_report(u, step(&u->code)) : STATUS_DONE;
}

const char *unit_keep(unit *u, clp_buf *text)
{
    const char *kept = clp_bundle_keep(&u->result->bundle, clp_buf_span(text)).data;
    clp_buf_truncate(text, 0);
    return kept;
}
