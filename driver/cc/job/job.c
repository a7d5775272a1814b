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

static bool uses_target(const variant *v, const target *t)
{
    if (v->plan.goal == GOAL_LIBRARY)
        return clp_equal(t->name, v->options.internal.library_for);
    return t->forms & v->plan.forms;
}

static bool has_vendors_form(clp_form_set forms)
{
    FOR_FORMS (form, forms)
        if (CLP_FORMS[form]->arches)
            return true;
    return false;
}

static bool is_spare(const variant *v, const target *t)
{
    return v->own_arches.count && v->plan.is_default && has_vendors_form(v->plan.forms) &&
           !has_vendors_form(v->plan.forms & t->forms);
}

/* The source image has no target, but needs Clang to say which headers the program includes. So a
 * unit of the last target that is sure to compile makes that image too. A variant that uses none,
 * as with --emit=source, gets the last of all, which is the portable target. */
static const target *maker_of_source(const variant *v)
{
    for (size_t i = TARGET_COUNT; i > 0; i--)
        if (uses_target(v, TARGETS[i - 1]) && !is_spare(v, TARGETS[i - 1]))
            return TARGETS[i - 1];
    return TARGETS[TARGET_COUNT - 1];
}

typedef struct {
    unit_request *items;
    size_t count, capacity;
} unit_list;

static void add_unit(unit_list *units, unit_request unit)
{
    clp_reserve(&units->items, &units->capacity, units->count + 1, sizeof unit);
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
    const clp_list *all_arches = &unit.variant->options.code.target.arches;
    clp_list arches = {0};
    if (unit.target->compiles_each_arch)
        clp_arches_of(unit.target->forms, all_arches, &arches);
    if (!arches.count)
        add_unit(units, unit);
    for (size_t i = 0; i < arches.count; i++) {
        unit.arch = lasting_name(all_arches, arches.items[i]);
        add_unit(units, unit);
        if (unit.variant->plan.has_one_unit)
            break;
        unit.forms &= ~CLP_FORM_BIT(CLP_SOURCE); /* one source image is enough */
    }
    clp_list_free(&arches);
}

static void add_units_of_variant(unit_list *units, const job *j, const variant *v)
{
    const target *with_source = maker_of_source(v);
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        const target *t = TARGETS[i];
        clp_form_set forms = t->forms;
        if (t == with_source)
            forms |= CLP_FORM_BIT(CLP_SOURCE);
        unit_request unit = {.job = j,
                             .variant = v,
                             .target = t,
                             .forms = forms & v->plan.forms,
                             .is_spare = is_spare(v, t)};
        bool is_needed = v->plan.has_one_unit ? t == with_source : unit.forms != 0;
        if (is_needed)
            add_units_of_target(units, unit);
    }
}

unit_request *job_units(const job *j, size_t *count)
{
    size_t variant_count = j->plan->has_one_unit ? 1 : j->variants->count;
    unit_list units = {0};
    for (size_t i = 0; i < variant_count; i++)
        add_units_of_variant(&units, j, &j->variants->items[i]);
    *count = units.count;
    return units.items;
}
