#include "cc/stages/observe.h"

#include "cc/stages/stats.h"
#include "pipeline/diff.h"

#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>

/* The remarks of one kind, and the passes that the user wants them from. */
typedef struct {
    const char *option, *llvm_option;
    bool is_on;
    regex_t passes;
} remark_filter;

/* The parent sets these two, and every unit inherits them. */
static remark_filter passed = {.option = "-Rpass", .llvm_option = "pass-remarks"};
static remark_filter missed = {.option = "-Rpass-missed", .llvm_option = "pass-remarks-missed"};

/* A unit has a process of its own, so its state can be that of the process. */
static uint64_t passes_met;
static char *module_text; /* as --print-changed last saw it */

/* `pattern` is NULL if the option was not given. */
static exit_status set_filter(remark_filter *filter, const char *pattern)
{
    if (!pattern)
        return STATUS_DONE;
    if (regcomp(&filter->passes, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return fail(STATUS_BAD_USAGE,
                    "%s=%s: that is not a regular expression; '.*' matches every pass",
                    filter->option, pattern);
    filter->is_on = true;
    seam_default_option(filter->llvm_option, ".*"); /* observe_remark does the choosing */
    return STATUS_DONE;
}

static exit_status check_json(const compile_options *o)
{
    if (!o->output.json)
        return STATUS_DONE;
    if (!o->code.job.stats)
        return fail(STATUS_BAD_USAGE, "--json is the format of --stats, and needs that flag");
    if (o->output.preprocess || (o->output.path && clp_equal(o->output.path, "-")))
        return fail(STATUS_BAD_USAGE, "--json prints to standard output, so -E and -o - cannot");
    return STATUS_DONE;
}

exit_status observe_prepare(const compile_options *o)
{
    exit_status status = check_json(o);
    if (!status)
        status = set_filter(&passed, o->code.job.remarks_passed);
    if (!status)
        status = set_filter(&missed, o->code.job.remarks_missed);
    return status;
}

bool observe_has_remarks(const code_options *o)
{
    return o->job.remarks_passed || o->job.remarks_missed;
}

static const remark_filter *filter_of(note_kind kind)
{
    return kind == NOTE_MISSED ? &missed : &passed;
}

bool observe_shows(note_kind kind, const char *pass)
{
    const remark_filter *filter = filter_of(kind);
    return filter->is_on && regexec(&filter->passes, pass, 0, NULL, 0) == 0;
}

void observe_remark(unit *u, note_kind kind, const char *pass, const char *text)
{
    if (!observe_shows(kind, pass) || clp_list_has(&u->told, text))
        return;
    clp_list_add(&u->told, text);
    say("%s [%s=%s]\n", text, filter_of(kind)->option, pass);
}

/* Lets the first passes run, up to --opt-bisect-limit. It names each, and the first that is held
 * back. */
static bool bisect(void *user, const seam_pass *pass)
{
    const unit *u = user;
    uint64_t limit = u->options->code.pipeline.bisect_limit;
    passes_met++;
    bool runs = passes_met <= limit;
    if (runs || passes_met == limit + 1)
        say("%s pass %" PRIu64 ": %s on %s\n", runs ? "running" : "stopping before", passes_met,
            pass->name, pass->function ? ir_name(pass->function) : "the module");
    return runs;
}

static void show_change(void *user, const char *pass)
{
    const unit *u = user;
    char *text = LLVMPrintModuleToString(u->code.module);
    clp_buf lines = {0};
    diff_lines(module_text, text, &lines);
    if (lines.size)
        say("*** %s\n%s", pass, lines.data);
    LLVMDisposeMessage(module_text);
    module_text = text;
    clp_buf_free(&lines);
}

void observe_start(unit *u, pipeline_config *config)
{
    const code_options *o = &u->options->code;
    passes_met = 0;
    if (o->pipeline.bisect_limit != UNSET)
        config->may_run = bisect;
    if (o->job.print_changed) {
        config->changed = show_change;
        module_text = LLVMPrintModuleToString(u->code.module);
    }
    stats_count_before(u);
}

void observe_finish(unit *u)
{
    stats_count_after(u);
    LLVMDisposeMessage(module_text);
    module_text = NULL;
}
