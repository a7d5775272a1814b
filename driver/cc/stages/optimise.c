#include "cc/stages/optimise.h"

#include "cc/stages/observe.h"
#include "cc/stages/stages.h"
#include "ir/prune.h"
#include "optimise/alignment.h"

#include <llvm-c/DebugInfo.h>

/* Prints what the limits on growth say of a loop. `place` is "" where the line is unknown. */
static void on_note(void *user, note_kind kind, const char *place, const char *message)
{
    unit *u = user;
    const char *shown_place = *place ? place : u->name;
    if (kind != NOTE_WARNING) {
        clp_buf text = {0};
        clp_buf_printf(&text, "%s: remark: %s", shown_place, message);
        observe_remark(u, kind, "loop-unroll", text.data);
        clp_buf_free(&text);
        return;
    }
    /* Inlining makes many loops of one, and a warning for each place is enough. */
    const char *key = *place ? place : message;
    if (unit_is_quiet(u) || clp_list_has(&u->told, key))
        return;
    clp_list_add(&u->told, key);
    say("%s: warning: %s\n", shown_place, message);
}

static limits limits_of(const code_options *o)
{
    return (limits){.unroll_threshold = o->pipeline.unroll_threshold,
                    .pragma_unroll_threshold = o->pipeline.pragma_unroll_threshold,
                    .unroll_max_count = o->pipeline.unroll_max_count,
                    .inline_threshold = o->pipeline.inline_threshold,
                    .no_unrolling = o->pipeline.no_unrolling,
                    .explains = o->job.remarks_missed != NULL,
                    .note = on_note};
}

pipeline_config pipeline_config_of(const compile_options *o, bool is_fallback)
{
    static const clp_list none;
    const code_options *code = &o->code;
    pipeline_config config = {
        .level = unit_level(code, is_fallback),
        .disabled = &none,
        .plugins = &none,
        .has_imports = o->output.object,
        .is_last = o->output.stop_after && clp_equal(o->output.stop_after, "optimise"),
        .device = code->target.profile_words,
        .limits = limits_of(code),
    };
    if (!is_fallback) {
        config.passes = code->pipeline.passes;
        config.disabled = &code->pipeline.disabled;
        config.plugins = &code->pipeline.plugins;
    }
    return config;
}

/* Removes the line numbers that were tracked only for messages. What -g asked for stays. */
static void drop_lines(LLVMModuleRef module)
{
    if (seam_has_debug_output(module))
        return;
    LLVMStripModuleDebugInfo(module);
    seam_erase_module_flag(module, "Debug Info Version");
}

static bool has_aligned_kernel(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (alignment_is_assumed(function))
            return true;
    return false;
}

static exit_status run_pipeline(unit *u)
{
    clp_buf error = {0};
    pipeline_config config = pipeline_config_of(u->options, u->request.is_fallback);
    config.target = u->request.target;
    config.machine = u->code.machine;
    config.has_aligned = has_aligned_kernel(u->code.module);
    config.limits.user = u;
    observe_start(u, &config);
    pipeline *p = pipeline_new(&config, &error);
    exit_status status = STATUS_DONE;
    if (p) {
        if (!pipeline_run(p, u->code.module, &error))
            status = fail(STATUS_BAD_INPUT, "%s: %s", u->name, clp_buf_str(&error));
        pipeline_free(p);
    } else {
        status = fail(STATUS_BAD_USAGE, "%s", clp_buf_str(&error));
    }
    clp_buf_free(&error);
    return status;
}

exit_status stage_optimise(unit *u)
{
    LLVMContextRef context = LLVMGetModuleContext(u->code.module);
    unroll_limit_start(u->code.module);
    bool needs_lines = observe_has_remarks(&u->options->code); /* while the pipeline runs */
    if (!needs_lines)
        drop_lines(u->code.module);
    LLVMContextSetDiscardValueNames(context, !u->has_names);
    exit_status status = run_pipeline(u);
    if (status)
        return status;
    observe_finish(u);
    if (needs_lines)
        drop_lines(u->code.module);
    pass_delete_unused(u->code.module);
    status = check_program(u);
    if (!status)
        status = unit_run_step(u, u->request.target->refuse);
    LLVMContextSetDiscardValueNames(context, false);
    return status;
}
