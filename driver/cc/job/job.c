#include "cc/job/job.h"

#include "targets/targets.h"

target_options job_target_options(const compile_options *o, const output_plan *plan,
                                  const clp_list *arches)
{
    const code_options *code = &o->code;
    const char *address_bits = code->target.address_bits;
    return (target_options){
        .build = &code->source.build,
        .flags = &code->flags,
        .arches = arches,
        .disabled = &code->pipeline.disabled,
        .address_bits = address_bits ? clp_number_after(address_bits, "") : 0,
        .is_object = o->output.object,
        .wants_text = plan->wrap == WRAP_TEXT,
        .is_bundled = output_is_bundle(plan),
    };
}

exit_status job_read_inputs(job *j)
{
    for (size_t i = 0; i < j->input_count; i++) {
        clp_span data;
        exit_status status = files_read_input(&j->files, j->inputs[i], &data);
        if (status)
            return status;
    }
    /* The file of an -include may be a pipe, which only one of the units could read. */
    const clp_list *includes = &j->options->code.source.includes;
    for (size_t i = 0; i < includes->count; i++)
        files_preload(&j->files, includes->items[i]);
    return STATUS_DONE;
}

static bool uses_target(const job *j, const target *t)
{
    if (j->plan->goal == GOAL_LIBRARY)
        return clp_equal(t->name, j->options->internal.library_for);
    return t->forms & j->plan->forms;
}

/* The place in TARGETS of the last target that the job uses. A job that uses none, as with
 * --emit=source, gets the last of all, which is the portable target. */
static size_t last_target(const job *j)
{
    for (size_t i = TARGET_COUNT; i > 0; i--)
        if (uses_target(j, TARGETS[i - 1]))
            return i - 1;
    return TARGET_COUNT - 1;
}

size_t job_most_units(const code_options *o)
{
    return (o->source.variants.count + 1) * (TARGET_COUNT + o->target.arches.count);
}

typedef struct {
    unit_request *items; /* with room for job_most_units */
    size_t count;
} unit_list;

static void add_unit(unit_list *units, unit_request unit)
{
    CLP_ASSERT(units->count < job_most_units(&unit.job->options->code));
    units->items[units->count] = unit;
    units->count++;
}

/* The options' own string for that architecture, which outlasts the units. */
static const char *lasting_name(const clp_list *all_arches, const char *arch)
{
    size_t i = 0;
    while (!clp_equal(all_arches->items[i], arch)) {
        i++;
        CLP_ASSERT(i < all_arches->count);
    }
    return all_arches->items[i];
}

/* Adds `unit`, or a unit for each architecture if the target compiles those apart. */
static void add_units_of_target(unit_list *units, unit_request unit)
{
    const clp_list *all_arches = &unit.job->options->code.target.arches;
    clp_list arches = {0};
    if (unit.target->compiles_each_arch)
        clp_arches_of(unit.target->forms, all_arches, &arches);
    if (!arches.count)
        add_unit(units, unit);
    for (size_t i = 0; i < arches.count; i++) {
        unit.arch = lasting_name(all_arches, arches.items[i]);
        add_unit(units, unit);
        if (unit.job->plan->has_one_unit)
            break;
        unit.forms &= ~CLP_FORM_BIT(CLP_SOURCE); /* one source image is enough */
    }
    clp_list_free(&arches);
}

/* The source image has no target, but needs Clang to say which headers the program includes. So the
 * last target's unit makes that image too. */
static void add_units_of_variant(unit_list *units, const job *j, size_t variant)
{
    size_t last = last_target(j);
    size_t first = j->plan->has_one_unit ? last : 0;
    for (size_t i = first; i <= last; i++) {
        clp_form_set forms = TARGETS[i]->forms;
        if (i == last)
            forms |= CLP_FORM_BIT(CLP_SOURCE);
        unit_request unit = {
            .job = j, .variant = variant, .target = TARGETS[i], .forms = forms & j->plan->forms};
        if (unit.forms || j->plan->has_one_unit)
            add_units_of_target(units, unit);
    }
}

unit_request *job_units(const job *j, size_t *count)
{
    const code_options *o = &j->options->code;
    size_t variant_count = o->source.variants.count;
    if (!variant_count || j->plan->has_one_unit)
        variant_count = 1;
    unit_list units = {.items = clp_zalloc(job_most_units(o), sizeof *units.items)};
    for (size_t variant = 0; variant < variant_count; variant++)
        add_units_of_variant(&units, j, variant);
    *count = units.count;
    return units.items;
}
