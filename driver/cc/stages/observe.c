#include "cc/stages/observe.h"

#include "cc/stages/stats.h"
#include "pipeline/diff.h"

#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>

/* A unit has a process of its own, so its state can be that of the process. */
static struct {
    regex_t passed, missed;
    uint64_t passes;
    char *text; /* of the module, as last shown */
} seen;

static exit_status take_pattern(const char *option, const char *llvm_option, const char *pattern,
                                regex_t *compiled)
{
    if (!pattern)
        return STATUS_DONE;
    if (regcomp(compiled, pattern, REG_EXTENDED | REG_NOSUB))
        return fail(STATUS_BAD_USAGE,
                    "%s=%s: that is not a regular expression; '.*' matches every pass", option,
                    pattern);
    seam_default_option(llvm_option, ".*");
    return STATUS_DONE;
}

exit_status observe_prepare(const compile_options *o)
{
    if (o->output.json && !o->code.job.stats)
        return fail(STATUS_BAD_USAGE, "--json is the format of --stats, and needs that flag");
    if (o->output.json &&
        (o->output.preprocess || (o->output.path && clp_equal(o->output.path, "-"))))
        return fail(STATUS_BAD_USAGE, "--json prints to standard output, so -E and -o - cannot");
    exit_status status =
        take_pattern("-Rpass", "pass-remarks", o->code.job.remarks_passed, &seen.passed);
    return status ? status
                  : take_pattern("-Rpass-missed", "pass-remarks-missed", o->code.job.remarks_missed,
                                 &seen.missed);
}

bool observe_has_remarks(const compile_options *o)
{
    return o->code.job.remarks_passed || o->code.job.remarks_missed;
}

void observe_remark(unit *u, note_kind kind, const char *pass, const char *text)
{
    bool is_missed = kind == NOTE_MISSED;
    if (!(is_missed ? u->options->code.job.remarks_missed : u->options->code.job.remarks_passed) ||
        regexec(is_missed ? &seen.missed : &seen.passed, pass, 0, NULL, 0) ||
        clp_list_has(&u->told, text))
        return;
    clp_list_add(&u->told, text);
    say("%s [-Rpass%s=%s]\n", text, is_missed ? "-missed" : "", pass);
}

static bool bisect(void *user, const seam_pass *pass)
{
    const unit *u = user;
    bool runs = ++seen.passes <= u->options->code.pipeline.bisect_limit;
    if (runs || seen.passes == u->options->code.pipeline.bisect_limit + 1)
        say("%s pass %" PRIu64 ": %s on %s\n", runs ? "running" : "stopping before", seen.passes,
            pass->name, pass->function ? ir_name(pass->function) : "the module");
    return runs;
}

static void show_change(void *user, const char *pass)
{
    const unit *u = user;
    char *text = LLVMPrintModuleToString(u->code.module);
    clp_buf lines = {0};
    diff_lines(seen.text, text, &lines);
    if (lines.size)
        say("*** %s\n%s", pass, lines.data);
    LLVMDisposeMessage(seen.text);
    seen.text = text;
    clp_buf_free(&lines);
}

void observe_start(unit *u, pipeline_config *config)
{
    seen.passes = 0;
    if (u->options->code.pipeline.bisect_limit != UNSET)
        config->may_run = bisect;
    if (u->options->code.job.print_changed) {
        config->changed = show_change;
        seen.text = LLVMPrintModuleToString(u->code.module);
    }
    stats_count_before(u);
}

void observe_finish(unit *u)
{
    stats_count_after(u);
    LLVMDisposeMessage(seen.text);
    seen.text = NULL;
}
