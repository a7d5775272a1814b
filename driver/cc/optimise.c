/* The optimise stage: runs the pipeline, and prints what the limits have to say. */
#include "cc/observe.h"
#include "optimise/prune.h"

#include <llvm-c/DebugInfo.h>

static void on_note(void *user, note_kind kind, const char *place, const char *message)
{
    job *j = user;
    place = *place ? place : j->inputs[0];
    if (kind != NOTE_WARNING) {
        clp_buf text = {0};
        clp_buf_printf(&text, "%s: remark: %s", place, message);
        observe_remark(j, kind, "loop-unroll", text.data);
        clp_buf_free(&text);
        return;
    }
    if (clp_list_has(&j->build, "-w") || clp_list_has(&j->warnings, place))
        return;
    clp_list_add(&j->warnings, place); /* inlining makes many loops of one */
    say("%s: warning: %s\n", place, message);
}

pipeline_config pipeline_config_of(const options *o, job *j)
{
    static const clp_list none;
    bool is_fallback = j && j->is_fallback;
    return (pipeline_config){
        .level = job_level(j ? j : &(job){.options = o}),
        .passes = is_fallback ? NULL : o->passes,
        .disabled = is_fallback ? &none : &o->disabled,
        .plugins = is_fallback ? &none : &o->plugins,
        .machine = j ? j->machine : NULL,
        .has_imports = o->object,
        .limits = {.unroll_threshold = o->unroll_threshold,
                   .pragma_unroll_threshold = o->pragma_unroll_threshold,
                   .unroll_max_count = o->unroll_max_count,
                   .inline_threshold = o->inline_threshold,
                   .no_unrolling = o->no_unrolling,
                   .explains = o->remarks_missed != NULL,
                   .note = on_note,
                   .user = j},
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

exit_status stage_optimise(job *j)
{
    clp_buf error = {0};
    pipeline_config config = pipeline_config_of(j->options, j);
    unroll_limit_start(j->module);
    if (!observe_has_remarks(j->options))
        drop_lines(j->module);
    observe_start(j, &config);
    pipeline *p = pipeline_new(&config, &error);
    if (!p) {
        fail(STATUS_BAD_USAGE, "%s", clp_buf_str(&error));
        clp_buf_free(&error);
        return STATUS_BAD_USAGE;
    }
    LLVMContextSetDiscardValueNames(j->context, !j->has_names);
    pipeline_run(p, j->module);
    pipeline_free(p);
    observe_finish(j);
    if (observe_has_remarks(j->options))
        drop_lines(j->module);
    pass_delete_unused(j->module);
    exit_status status = check_program(j);
    if (!status)
        status = refuse_unwritable(j);
    LLVMContextSetDiscardValueNames(j->context, false);
    return status;
}
