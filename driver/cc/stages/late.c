#include "cc/stages/late.h"

#include "optimise/new_constants.h"

static bool has_late(const compile_options *o)
{
    return o->code.source.late.count > 0;
}

void late_warn_of_defaults(const compile_options *o, const output_plan *plan)
{
    if (has_late(o) && !output_is_bundle(plan) && !o->output.stop_after)
        warn("a %s file has the defaults of --late; a bundle (.clb) takes values at load",
             plan->ending);
}

bool late_has_macro(const unit *u, const char *name)
{
    const clp_late_set *set = &u->options->code.source.late;
    for (size_t i = 0; i < set->count; i++)
        if (clp_span_is(set->items[i].name, name))
            return true;
    return false;
}

void late_warn_of_compiled_input(const unit *u, const char *path)
{
    if (has_late(u->options))
        warn("%s is compiled already, so no value of --late reaches it; give its source", path);
}

bool late_takes_defaults(const unit *u)
{
    return !output_is_bundle(u->plan) && !u->options->output.stop_after;
}

/* A target's own late constants are hidden from LLVM, and no other LLVM follows. */
void late_prepare_input(const unit *u, LLVMModuleRef module)
{
    bool stays_hidden = late_builder(u) && !late_takes_defaults(u);
    if (has_late(u->options) && !stays_hidden)
        pass_expect_constants(module, FLOATS_LOOSE);
}

void late_note_unused(unit *u)
{
    const clp_late_set *set = &u->options->code.source.late;
    clp_late_mask used = spec_used_late(u->code.module);
    for (size_t i = 0; i < set->count; i++) {
        clp_span name = set->items[i].name;
        if (!(used & clp_late_mask_of(i)))
            clp_list_addf(&u->unused_late, "%.*s", (int)name.size, name.data);
    }
}

spec_builder *late_builder(const unit *u)
{
    bool takes_values_at_load = u->code.forms & clp_late_forms();
    return takes_values_at_load ? u->request.target->build_late : NULL;
}

void late_record(unit *u, clp_image *image, clp_list *needs)
{
    if (!has_late(u->options))
        return;
    clp_list_add(needs, CLP_LATE_NEED);
    clp_buf lines = {0};
    clp_list_join(&u->options->code.source.late_declarations, "\n", &lines);
    image->late = unit_keep(u, &lines);
    if (image->form != CLP_SOURCE)
        clp_list_join(&u->unused_late, " ", &lines);
    image->unused = unit_keep(u, &lines);
    clp_buf_free(&lines);
}
