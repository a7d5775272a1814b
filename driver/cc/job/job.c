#include "cc/job/job.h"

#include "targets/targets.h"

target_options job_target_options(const compile_options *o, const output_plan *plan,
                                  const clp_list *arches)
{
    return (target_options){
        .build = &o->code.source.build,
        .flags = &o->code.flags,
        .arches = arches,
        .disabled = &o->code.pipeline.disabled,
        .address_bits =
            o->code.target.address_bits ? clp_number_after(o->code.target.address_bits, "") : 0,
        .is_object = o->output.object,
        .wants_text = plan->wrap == WRAP_TEXT,
        .is_bundled = plan->wrap != WRAP_TEXT && plan->wrap != WRAP_NONE,
    };
}

/* A file that is included first may be a pipe, which only one unit could read. */
exit_status job_read_inputs(job *j)
{
    clp_span data;
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < j->input_count; i++)
        status = files_read_input(&j->files, j->inputs[i], &data);
    for (size_t i = 0; !status && i < j->options->code.source.includes.count; i++)
        files_preload(&j->files, j->options->code.source.includes.items[i]);
    return status;
}

/* The source goes with the last target that is used, since Clang must say what it includes. */
static size_t last_target(const job *j)
{
    const char *named = j->options->internal.library_for;
    for (size_t i = TARGET_COUNT; i-- > 0;)
        if (named ? clp_equal(TARGETS[i]->name, named) : (TARGETS[i]->forms & j->plan->forms) != 0)
            return i;
    return TARGET_COUNT - 1;
}

size_t job_most_units(const compile_options *o)
{
    return (o->code.source.variants.count + 1) * (TARGET_COUNT + o->code.target.arches.count);
}

/* Only the first of a target's units gets the source. Returns the end of those that it added. */
static unit_request *add_units(unit_request *end, unit_request unit, bool is_single)
{
    const clp_list *all = &unit.job->options->code.target.arches;
    clp_list own = {0};
    if (unit.target->compiles_each_arch)
        clp_arches_of(unit.target->forms, all, &own);
    for (size_t i = 0; i == 0 || (!is_single && i < own.count); i++) {
        for (size_t k = 0; own.count && k < all->count; k++)
            unit.arch = clp_equal(all->items[k], own.items[i]) ? all->items[k] : unit.arch;
        *end++ = unit;
        unit.forms &= unit.target->forms;
    }
    clp_list_free(&own);
    return end;
}

unit_request *job_units(const job *j, size_t *count)
{
    const compile_options *o = j->options;
    bool is_single = o->output.preprocess || o->internal.describe || o->internal.library_for;
    size_t variants =
        o->code.source.variants.count && !is_single ? o->code.source.variants.count : 1;
    size_t last = last_target(j);
    unit_request *units = clp_zalloc(job_most_units(o), sizeof *units), *end = units;
    for (size_t variant = 0; variant < variants; variant++)
        for (size_t i = is_single ? last : 0; i <= last; i++) {
            clp_form_set forms = TARGETS[i]->forms | (i == last ? CLP_FORM_BIT(CLP_SOURCE) : 0);
            unit_request unit = {j, variant, TARGETS[i], .forms = forms & j->plan->forms};
            if (is_single || unit.forms)
                end = add_units(end, unit, is_single);
        }
    *count = (size_t)(end - units);
    return units;
}
