/* The specialise stage fits the kernels to their launches. It puts in the facts of --assume, and
 * coarsens. For the tuner, it also notes what each kernel does. All of that needs the builtins to
 * be declarations still, which their names explain. */
#include "optimise/specialise.h"
#include "cc/stages/observe.h"
#include "cc/stages/optimise.h"
#include "cc/stages/stages.h"
#include "coarsen/chances.h"
#include "coarsen/coarsen.h"
#include "optimise/effects.h"
#include "optimise/known_sizes.h"
#include "optimise/new_constants.h"

/* `copy` is the value of --copy, which says how closely a tuned copy must keep to the floats of the
 * driver's own build. It is NULL for any other compile. */
static float_rule float_rule_of(const char *copy, const target *t)
{
    if (!copy || clp_equal(copy, "loose"))
        return FLOATS_LOOSE;
    if (!clp_equal(copy, "fused"))
        return FLOATS_EXACT;
    return t->has_fusing_rule ? FLOATS_PINNED : FLOATS_FUSED;
}

static exit_status apply_facts(unit *u, const clp_list *facts)
{
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (!pass_specialise(u->code.module, facts, &error))
        status = fail(STATUS_BAD_USAGE, "%s: %s", u->name, error.data);
    clp_buf_free(&error);
    return status;
}

/* A kernel that is left alone must be launched undivided, so the user hears of it in any case. */
static exit_status coarsen(unit *u, const clp_list *requests)
{
    clp_buf error = {0};
    if (!coarsen_request(u->code.module, requests, u->options->internal.of_application, &error))
        return fail(STATUS_BAD_USAGE, "%s: %s", u->name, error.data);
    limits growth = pipeline_config_of(u->options, false).limits;
    clp_list left_alone = {0};
    coarsen_kernels(u->code.module, &growth, &left_alone);
    for (size_t i = 0; i < left_alone.count && !observe_shows(NOTE_MISSED, COARSEN_PASS); i++)
        unit_tell(u, u->name, "remark", left_alone.items[i]);
    clp_list_free(&left_alone);
    if (!output_is_bundle(u->plan) && !u->options->output.stop_after)
        unit_tell(u, u->name, "note",
                  "only a bundle (.clb) records --coarsen, so whatever launches this file must be "
                  "given the divided global size");
    return STATUS_DONE;
}

static void warn_of_object(unit *u)
{
    const code_options *o = &u->options->code;
    if (o->pipeline.facts.count)
        unit_tell(u, u->name, "warning", "--assume has no effect with -c; give it to the link");
    if (o->pipeline.coarsening.count)
        unit_tell(u, u->name, "warning", "--coarsen has no effect with -c; give it to the link");
}

exit_status stage_specialise(unit *u)
{
    const compile_options *o = u->options;
    const code_options *code = &o->code;
    bool is_program = !o->output.object;
    bool has_facts = is_program && code->pipeline.facts.count;
    bool coarsens = is_program && code->pipeline.coarsening.count &&
                    !clp_list_has(&code->pipeline.disabled, COARSEN_PASS);
    if (!is_program)
        warn_of_object(u);
    /* Coarsening brings new constants too, such as the last bits of each copy's id. */
    if (has_facts || coarsens || o->internal.copy)
        pass_expect_constants(u->code.module, float_rule_of(o->internal.copy, u->read_as));
    exit_status status = has_facts ? apply_facts(u, &code->pipeline.facts) : STATUS_DONE;
    if (status)
        return status;

    /* Whoever divides a launch learns from the effects whether its groups may change too. */
    if (o->internal.effects || coarsens)
        effects_note(u->code.module);
    if (o->internal.effects)
        chances_note(u->code.module);
    if (coarsens)
        status = coarsen(u, &code->pipeline.coarsening);
    known_sizes_forget(u->code.module);
    return status;
}
