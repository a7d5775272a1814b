#include "pipeline/pipeline.h"

#include "base/suggest.h"
#include "frontend/clang.h"
#include "legalise/legalise.h"
#include "link/link.h"
#include "optimise/accumulators.h"
#include "optimise/convergence.h"
#include "optimise/late_loops.h"
#include "optimise/veils.h"
#include "pipeline/plugins.h"
#include "targets/targets.h"

#include <stdlib.h>
#include <string.h>

struct pipeline {
    const pipeline_config *config;
    seam_pipeline *llvm;
    LLVMModuleRef guarded; /* the module in hand, if it has collective calls */
    clp_list named;        /* the words of --passes */
    clp_buf failure;       /* of one of clpipe's passes, after which none runs */
};

/* Those that belong to no target. */
static const named_pass OWN_PASSES[] = {
    {"clpipe-mend-clang", "run the clang- passes below, as on each source", .steps = CLANG_PASSES},
    {"link-arrays", "import an array of no size as its first element",
     .run = link_import_arrays_as_elements},
    {"clpipe-legalise", "run the legalise- passes below; always runs last as well",
     .steps = LEGALISE_PASSES},
    {0},
};

static void run_own(void *user, const char *name, const void *pass, LLVMModuleRef module)
{
    pipeline *p = user;
    clp_buf text = {0};
    if (!pass) {
        clp_buf_printf(&text, "%s is skipped for %s, since it is another target's pass", name,
                       p->config->target->name);
        p->config->limits.note(p->config->limits.user, NOTE_WARNING, "", text.data);
    } else if (!named_pass_run(pass, module, &text)) {
        clp_buf_printf(&p->failure, "%s: %s", name, clp_buf_str(&text));
    }
    clp_buf_free(&text);
}

static bool before_pass(void *user, const seam_pass *pass)
{
    const pipeline *p = user;
    const pipeline_config *config = p->config;
    if (p->failure.size || clp_list_has(config->disabled, pass->name))
        return false;
    /* It reports every pragma that was not carried out, which the limits do better. */
    if (clp_equal(pass->name, "transform-warning"))
        return false;
    /* Its tables hold differences of addresses, which no form can. */
    if (clp_equal(pass->name, "rel-lookup-table-converter"))
        return false;
    if (clp_has_word("strip strip-nondebug", pass->name)) {
        config->limits.note(config->limits.user, NOTE_WARNING, "",
                            "LLVM's strip pass is skipped, since it drops the names by which "
                            "drivers know images and pipes; --strip does its work");
        return false;
    }
    if (config->may_run && !config->may_run(config->limits.user, pass))
        return false;
    if (config->target->before_pass && pass->function)
        config->target->before_pass(pass->name, pass->function);
    if (pass->function && clp_equal(pass->name, "instcombine"))
        veils_lift_harmless(pass->function);
    inline_limit_apply(&config->limits, pass);
    if (!unroll_limit_allows(&config->limits, pass))
        return false;
    if (!p->guarded || convergence_guard(pass))
        return true;
    if (!clp_list_has(&p->named, pass->name)) /* newer LLVMs have chr in -O3 */
        return false;
    clp_buf why = {0};
    clp_buf_printf(&why,
                   "%s is skipped where there are barriers or group functions, since it could "
                   "change which work-items meet at them",
                   pass->name);
    config->limits.note(config->limits.user, NOTE_WARNING, "", why.data);
    clp_buf_free(&why);
    return false;
}

static void after_pass(void *user, const char *name, bool may_have_changed)
{
    const pipeline *p = user;
    if (p->guarded)
        convergence_release(p->guarded);
    if (may_have_changed && p->config->changed)
        p->config->changed(p->config->limits.user, name);
}

static void list_table(const named_pass *table, clp_buf *out)
{
    for (const named_pass *pass = table; pass && pass->name; pass++) {
        clp_buf_printf(out, "  %-22s (%s", pass->name, pass->help);
        if (pass->llvms.first)
            clp_buf_printf(out, "; LLVM %u", pass->llvms.first);
        if (pass->llvms.last > pass->llvms.first)
            clp_buf_printf(out, " to %u", pass->llvms.last);
        clp_buf_puts(out, ")\n");
        list_table(pass->steps, out);
    }
}

void pipeline_list(pipeline *p, clp_buf *out)
{
    clp_buf_puts(out, "Presets:\n");
    for (const char *level = "0123sz"; *level; level++)
        clp_buf_printf(out, "  default<O%c>\n", *level);
    clp_buf_puts(out, "clpipe's passes:\n");
    list_table(OWN_PASSES, out);
    clp_buf_printf(out, "  %-22s (%s)\n", SEAM_ACCUMULATORS_PASS,
                   "copy a loop that adds into memory, for when its buffers do not overlap");
    clp_buf_printf(out, "  %-22s (%s)\n", SEAM_HOISTING_PASS,
                   "move that copy's loads before its stores");
    for (size_t i = 0; i < TARGET_COUNT; i++)
        list_table(TARGETS[i]->passes, out);
    seam_pipeline_list(p->llvm, ir_writer(out));
}

/* Adds the nearest known name to `error`, and returns whether `name` is itself known. */
static bool suggest_pass(pipeline *p, const char *name, clp_buf *error)
{
    clp_buf listing = {0};
    clp_list lines = {0};
    clp_suggestion nearest = {.typed = name};
    pipeline_list(p, &listing);
    clp_list_split(&lines, clp_buf_str(&listing), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *known = lines.items[i];
        if (known[0] == ' ') {
            known[2 + strcspn(known + 2, "< ")] = '\0';
            clp_suggest(&nearest, known + 2);
        }
    }
    bool is_known = nearest.best && clp_equal(nearest.best, name);
    if (nearest.best && !is_known)
        clp_buf_printf(error, "; did you mean '%s'?", nearest.best);
    clp_list_free(&lines);
    clp_buf_free(&listing);
    return is_known;
}

/* LLVM takes the whole list to be of its first pass's kind. Given alone, each gets its own kind. */
static bool parse_each(pipeline *p, const char *text, clp_buf *error)
{
    bool ok = true;
    clp_buf item = {0};
    clp_buf_truncate(error, 0);
    for (int depth = 0; ok; text++) {
        depth += (*text == '(') - (*text == ')');
        if (*text && (depth || *text != ',')) {
            clp_buf_putc(&item, *text);
            continue;
        }
        ok = seam_pipeline_parse(p->llvm, clp_buf_str(&item), ir_writer(error));
        clp_buf_truncate(&item, 0);
        if (!*text)
            break;
    }
    clp_buf_free(&item);
    return ok;
}

/* Among function passes, LLVM 15 puts licm in a loop pipeline that lacks what it needs, and aborts.
 */
static void add_passes(const char *passes, clp_buf *text)
{
    int depth = 0, loop_depth = -1;
    for (size_t length; *passes; passes += length + (passes[length] != '\0')) {
        length = strcspn(passes, ",()");
        clp_span name = {passes, strcspn(passes, ",()<")};
        bool wraps = loop_depth < 0 && (clp_span_is(name, "licm") || clp_span_is(name, "lnicm"));
        clp_buf_printf(text, "%s%.*s%s%.1s", wraps ? "loop-mssa(" : "", (int)length, passes,
                       wraps ? ")" : "", passes + length);
        if (loop_depth < 0 && passes[length] == '(' && clp_span_starts(name, "loop"))
            loop_depth = depth;
        depth += (passes[length] == '(') - (passes[length] == ')');
        loop_depth = depth == loop_depth ? -1 : loop_depth;
    }
}

static bool parse_passes(pipeline *p, clp_buf *error)
{
    clp_buf text = {0};
    if (p->config->passes)
        add_passes(p->config->passes, &text);
    else
        clp_buf_printf(&text, "default<O%s>", p->config->level);
    /* A CPU driver optimises again, and a GPU's assembler less so. So what the last unrolling
     * exposes is cleaned up. */
    if (p->config->machine && !p->config->passes && !clp_equal(p->config->level, "0"))
        clp_buf_puts(&text, ",function(sroa,early-cse<memssa>,instcombine)");
    bool parsed = !text.size || seam_pipeline_parse(p->llvm, text.data, ir_writer(error)) ||
                  parse_each(p, text.data, error);
    clp_buf_free(&text);
    if (parsed)
        return true;
    /* LLVM's message quotes the name that it did not know. */
    clp_list pieces = {0};
    clp_list_split(&pieces, clp_buf_str(error), "'");
    if (pieces.count > 1)
        suggest_pass(p, pieces.items[1], error);
    clp_list_free(&pieces);
    clp_buf_puts(error, " ('clpipe passes' lists what --passes takes)");
    if (p->config->plugins->count)
        plugins_advise(error);
    return false;
}

static bool check_disabled(pipeline *p, clp_buf *error)
{
    const clp_list *names = p->config->disabled;
    for (size_t i = 0; i < names->count; i++) {
        clp_buf_printf(error, "--disable-pass: unknown pass '%s'", names->items[i]);
        /* A plugin's passes are in no list, and go by their class names. */
        if (!suggest_pass(p, names->items[i], error) && !p->config->plugins->count)
            return false;
        clp_buf_truncate(error, 0);
    }
    return true;
}

/* False when --passes names one that needs a stop, and there is none. */
static bool register_table(pipeline *p, const named_pass *table, bool is_skipped, clp_buf *error)
{
    bool ok = true;
    for (const named_pass *pass = table; ok && pass && pass->name; pass++) {
        seam_pipeline_register(p->llvm, pass->name, is_skipped ? NULL : pass);
        if (pass->needs_stop && !p->config->is_last && clp_list_has(&p->named, pass->name))
            ok = clp_fail(error,
                          "%s is right only in its own place; --stop-after=optimise shows its work",
                          pass->name);
        else
            ok = register_table(p, pass->steps, is_skipped, error);
    }
    return ok;
}

pipeline *pipeline_new(const pipeline_config *config, clp_buf *error)
{
    pipeline *p = clp_zalloc(1, sizeof *p);
    p->config = config;
    clp_list_split(&p->named, config->passes ? config->passes : "", ",()<>");
    p->llvm = seam_pipeline_new(&(seam_pipeline_options){
        .machine = config->machine,
        .vectorise = false, /* drivers do it, across work-items */
        .disjoint_spaces = config->target ? config->target->disjoint_spaces : 0,
        .user = p,
        .before_pass = before_pass,
        .after_pass = after_pass,
        .run_own = run_own,
        .version_accumulators = pass_version_accumulators,
        .hoist_loads = pass_hoist_loads,
        .extend_preset = config->machine ? accumulator_passes : NULL});
    bool ok = register_table(p, OWN_PASSES, false, error);
    for (size_t i = 0; ok && i < TARGET_COUNT; i++)
        ok = register_table(p, TARGETS[i]->passes, TARGETS[i] != config->target, error);
    for (size_t i = 0; ok && i < config->plugins->count; i++)
        ok = seam_pipeline_load_plugin(p->llvm, config->plugins->items[i], ir_writer(error));
    if (ok && parse_passes(p, error) && check_disabled(p, error))
        return p;
    pipeline_free(p);
    return NULL;
}

void pipeline_free(pipeline *p)
{
    seam_pipeline_free(p->llvm);
    clp_list_free(&p->named);
    clp_buf_free(&p->failure);
    free(p);
}

void pipeline_print(pipeline *p, clp_buf *out)
{
    seam_pipeline_print(p->llvm, ir_writer(out));
}

static bool unrolls_freely(const pipeline_config *config)
{
    return !config->passes && !config->has_imports && clp_has_word("2 3", config->level) &&
           !config->limits.no_unrolling && config->limits.unroll_threshold == NO_LIMIT &&
           config->limits.unroll_max_count == NO_LIMIT;
}

bool pipeline_run(pipeline *p, LLVMModuleRef module, clp_buf *error)
{
    p->guarded = convergence_mark(module, p->config->has_imports) ? module : NULL;
    unroll_limit_raise(&p->config->limits, p->config->level);
    seam_pipeline_run(p->llvm, module, p->guarded != NULL);
    if (p->failure.size)
        return clp_fail(error, "%s", p->failure.data);
    veils_settle(module);
    if (p->guarded)
        convergence_finish(module);
    else if (unrolls_freely(p->config))
        pass_peel_late_loops(module);
    unroll_limit_finish(&p->config->limits, module);
    inline_limit_finish(&p->config->limits, module);
    return true;
}
