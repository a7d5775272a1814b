#include "cc/stages/optimise.h"

#include "cc/stages/observe.h"
#include "cc/stages/stages.h"
#include "ir/prune.h"

#include <llvm-c/DebugInfo.h>

static void on_note(void *user, note_kind kind, const char *place, const char *message)
{
    unit *u = user;
    const char *key = *place ? place : message; /* inlining makes many loops of one */
    place = *place ? place : u->name;
    if (kind != NOTE_WARNING) {
        clp_buf text = {0};
        clp_buf_printf(&text, "%s: remark: %s", place, message);
        observe_remark(u, kind, "loop-unroll", text.data);
        clp_buf_free(&text);
        return;
    }
    if (clp_list_has(&u->build, "-w") || clp_list_has(&u->told, key))
        return;
    clp_list_add(&u->told, key);
    say("%s: warning: %s\n", place, message);
}

pipeline_config pipeline_config_of(const compile_options *o, bool is_fallback)
{
    static const clp_list none;
    return (pipeline_config){
        .level = unit_level(o, is_fallback),
        .passes = is_fallback ? NULL : o->code.pipeline.passes,
        .disabled = is_fallback ? &none : &o->code.pipeline.disabled,
        .plugins = is_fallback ? &none : &o->code.pipeline.plugins,
        .has_imports = o->output.object,
        .is_last = o->output.stop_after && clp_equal(o->output.stop_after, "optimise"),
        .limits = {.unroll_threshold = o->code.pipeline.unroll_threshold,
                   .pragma_unroll_threshold = o->code.pipeline.pragma_unroll_threshold,
                   .unroll_max_count = o->code.pipeline.unroll_max_count,
                   .inline_threshold = o->code.pipeline.inline_threshold,
                   .no_unrolling = o->code.pipeline.no_unrolling,
                   .explains = o->code.job.remarks_missed != NULL,
                   .note = on_note},
    };
}

/* Lines that were tracked only for messages. */
static void drop_lines(LLVMModuleRef module)
{
    if (seam_has_debug_output(module))
        return;
    LLVMStripModuleDebugInfo(module);
    seam_erase_module_flag(module, "Debug Info Version");
}

static exit_status run_pipeline(unit *u)
{
    clp_buf error = {0};
    pipeline_config config = pipeline_config_of(u->options, u->request.is_fallback);
    config.target = u->request.target;
    config.machine = u->code.machine;
    config.limits.user = u;
    observe_start(u, &config);
    pipeline *p = pipeline_new(&config, &error);
    exit_status status = p ? STATUS_DONE : fail(STATUS_BAD_USAGE, "%s", clp_buf_str(&error));
    if (p && !pipeline_run(p, u->code.module, &error))
        status = fail(STATUS_BAD_INPUT, "%s: %s", u->name, clp_buf_str(&error));
    if (p)
        pipeline_free(p);
    clp_buf_free(&error);
    return status;
}

exit_status stage_optimise(unit *u)
{
    LLVMContextRef context = LLVMGetModuleContext(u->code.module);
    unroll_limit_start(u->code.module);
    if (!observe_has_remarks(u->options))
        drop_lines(u->code.module);
    LLVMContextSetDiscardValueNames(context, !u->has_names);
    exit_status status = run_pipeline(u);
    if (status)
        return status;
    observe_finish(u);
    if (observe_has_remarks(u->options))
        drop_lines(u->code.module);
    pass_delete_unused(u->code.module);
    status = check_program(u);
    if (!status)
        status = unit_run_step(u, u->request.target->refuse);
    LLVMContextSetDiscardValueNames(context, false);
    return status;
}
