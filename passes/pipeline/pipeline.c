#include "pipeline/pipeline.h"

#include "base/suggest.h"
#include "coarsen/coarsen.h"
#include "frontend/clang.h"
#include "legalise/legalise.h"
#include "link/link.h"
#include "optimise/accumulators.h"
#include "optimise/alignment.h"
#include "optimise/convergence.h"
#include "optimise/fusing.h"
#include "optimise/late_loops.h"
#include "optimise/veils.h"
#include "pipeline/pass_text.h"
#include "pipeline/plugins.h"
#include "targets/targets.h"

#include <stdlib.h>
#include <string.h>

struct pipeline {
    const pipeline_config *config;
    seam_pipeline *llvm;
    LLVMModuleRef guarded; /* the module that is being run on, if it has collective calls */
    clp_list named;        /* the words of --passes */
    clp_buf failure;       /* why one of clpipe's passes failed; no pass runs after that */
};

/* clpipe's module passes that --passes can name, besides those in the targets' tables. */
static const named_pass OWN_PASSES[] = {
    {"clpipe-mend-clang", "run the clang- passes below, as on each source", .steps = CLANG_PASSES},
    {"fuse-expressions", "fuse a product into the sum of its expression, as in source for NVIDIA",
     .run_function = pass_fuse_expressions},
    {"pin-products", "fuse lone terms and no other product, as in a tuned copy for NVIDIA",
     .run_function = pass_pin_products},
    {"link-arrays", "import an array of no size as its first element",
     .run = link_import_arrays_as_elements},
    {COARSEN_PASS, "let a work-item do the work of several; runs first, with --coarsen",
     .run = pass_coarsen},
    {VECTORISE_PASS, "join neighbouring accesses; ends a level's passes, with --assume=aligned",
     .run_function = pass_vectorise_aligned},
    {"clpipe-legalise", "run the legalise- passes below; always runs last as well",
     .steps = LEGALISE_PASSES},
    {0},
};

static void warn(const pipeline *p, const char *format, ...) CLP_PRINTF(2);

static void warn(const pipeline *p, const char *format, ...)
{
    clp_buf message = {0};
    va_list args;
    va_start(args, format);
    clp_buf_vprintf(&message, format, args);
    va_end(args);
    p->config->limits.note(p->config->limits.user, NOTE_WARNING, "", clp_buf_str(&message));
    clp_buf_free(&message);
}

/* Runs one of clpipe's passes. `pass` is its row, or NULL if it belongs to another target. */
static void run_own(void *user, const char *name, const void *pass, LLVMModuleRef module)
{
    pipeline *p = user;
    CLP_ASSERT(!p->failure.size); /* before_pass lets nothing run after a failure */
    if (!pass) {
        warn(p, "%s is skipped for %s, since it is another target's pass", name,
             p->config->target->name);
        return;
    }
    clp_buf why = {0};
    if (!named_pass_run(pass, module, &why))
        clp_buf_printf(&p->failure, "%s: %s", name, clp_buf_str(&why));
    clp_buf_free(&why);
}

/* False for those of LLVM's passes that suit no kernel. It warns where the user would miss one. */
static bool suits_kernels(const pipeline *p, const char *name)
{
    /* This pass reports every pragma that was not carried out, which the limits do better. */
    if (clp_equal(name, "transform-warning"))
        return false;
    /* This pass makes tables of differences of addresses, which no form can hold. */
    if (clp_equal(name, "rel-lookup-table-converter"))
        return false;
    if (clp_has_word("strip strip-nondebug", name)) {
        warn(p, "LLVM's strip pass is skipped, since it drops the names by which "
                "drivers know images and pipes; --strip does its work");
        return false;
    }
    return true;
}

/* Asks the guard of collective calls. A refusal gets a warning only if the user named the pass,
 * since the presets of newer LLVMs have such a pass too: chr, at -O3. */
static bool keeps_convergence(const pipeline *p, const seam_pass *pass)
{
    if (!p->guarded || convergence_guard(pass))
        return true;
    if (clp_list_has(&p->named, pass->name))
        warn(p,
             "%s is skipped where there are barriers or group functions, since it could "
             "change which work-items meet at them",
             pass->name);
    return false;
}

static bool vectorises(const pipeline_config *config)
{
    return config->has_aligned && !clp_list_has(config->disabled, VECTORISE_PASS);
}

/* Returns whether the pass may run, and readies the IR for it. */
static bool before_pass(void *user, const seam_pass *pass)
{
    const pipeline *p = user;
    const pipeline_config *config = p->config;
    if (p->failure.size || clp_list_has(config->disabled, pass->name))
        return false;
    if (!suits_kernels(p, pass->name))
        return false;
    if (config->may_run && !config->may_run(config->limits.user, pass))
        return false;

    if (config->target->before_pass && pass->function)
        config->target->before_pass(pass->name, pass->function);
    if (pass->function && clp_equal(pass->name, "instcombine"))
        veils_lift_harmless(pass->function);
    inline_budget_apply(&config->limits, config->target->inlining_budget, pass);
    inline_limit_apply(&config->limits, pass);
    if (vectorises(config))
        alignment_hint_loops(pass);
    if (config->target->hint_loops && pass->function && clp_has_word("2 3", config->level))
        config->target->hint_loops(pass);
    if (!unroll_limit_allows(&config->limits, pass))
        return false;
    return keeps_convergence(p, pass);
}

static void after_pass(void *user, const char *name, bool may_have_changed)
{
    const pipeline *p = user;
    if (p->guarded)
        convergence_release(p->guarded);
    if (may_have_changed && p->config->changed)
        p->config->changed(p->config->limits.user, name);
}

/* Appends a line for each pass of a table, and for each of its steps. `table` may be NULL. */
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

/* Returns whether `name` is that of a pass. If not, it appends the nearest name to `error`. LLVM
 * gives its names only as text, so all are read from the listing, where each is indented. */
static bool suggest_pass(pipeline *p, const char *name, clp_buf *error)
{
    enum { INDENT = 2 };
    clp_buf listing = {0};
    clp_list lines = {0};
    clp_suggestion nearest = {.typed = name};
    pipeline_list(p, &listing);
    clp_list_split(&lines, clp_buf_str(&listing), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        bool is_heading = lines.items[i][0] != ' ';
        if (is_heading)
            continue;
        char *known = lines.items[i] + INDENT;
        known[strcspn(known, "< ")] = '\0'; /* cuts off its parameters and its help */
        clp_suggest(&nearest, known);
    }
    bool is_known = nearest.best && clp_equal(nearest.best, name);
    if (nearest.best && !is_known)
        clp_buf_printf(error, "; did you mean '%s'?", nearest.best);
    clp_list_free(&lines);
    clp_buf_free(&listing);
    return is_known;
}

/* Parses the items of a list one by one. LLVM takes a whole list to be of its first pass's kind,
 * such as function passes; an item that is given alone gets its own kind. */
static bool parse_each(pipeline *p, const char *text, clp_buf *error)
{
    for (;;) {
        size_t length = pass_text_item_length(text);
        clp_buf item = {0};
        clp_buf_printf(&item, "%.*s", (int)length, text);
        bool ok = seam_pipeline_parse(p->llvm, clp_buf_str(&item), ir_writer(error));
        clp_buf_free(&item);
        if (!ok || !text[length])
            return ok;
        text += length + 1;
    }
}

/* Appends the passes that the configuration asks for, in opt's syntax. */
static void write_passes(const pipeline_config *config, clp_buf *text)
{
    if (config->passes) {
        pass_text_wrap_licm(config->passes, text);
        return;
    }
    bool optimises_program = !clp_equal(config->level, "0") && !config->has_imports;
    if (optimises_program && config->target && config->target->write_preset)
        config->target->write_preset(config->level, config->device ? config->device : "", text);
    else
        clp_buf_printf(text, "default<O%s>", config->level);
    /* A CPU's driver optimises again, but a GPU's assembler does little of that. So for a GPU, what
     * the last unrolling exposes is cleaned up here. */
    if (config->machine && !clp_equal(config->level, "0"))
        clp_buf_puts(text, ",function(sroa,early-cse<memssa>,instcombine)");
    if (config->has_aligned && !clp_equal(config->level, "0"))
        clp_buf_puts(text, "," VECTORISE_PASS);
}

/* Adds advice to the message with which LLVM has refused the passes. */
static void advise(pipeline *p, clp_buf *error)
{
    /* LLVM's message quotes the name that it did not know. */
    clp_list pieces = {0};
    clp_list_split(&pieces, clp_buf_str(error), "'");
    if (pieces.count > 1)
        suggest_pass(p, pieces.items[1], error);
    clp_list_free(&pieces);
    clp_buf_puts(error, " ('clpipe passes' lists what --passes takes)");
    if (p->config->plugins->count)
        plugins_advise(error);
}

static bool parse_passes(pipeline *p, clp_buf *error)
{
    clp_buf text = {0};
    write_passes(p->config, &text);
    bool ok = !text.size;
    bool has_preset = strstr(clp_buf_str(&text), "default<"); /* the seam must get that alone */
    if (text.size && !has_preset)
        ok = seam_pipeline_parse(p->llvm, text.data, ir_writer(error));
    if (!ok) {
        clp_buf_truncate(error, 0);
        ok = parse_each(p, text.data, error);
    }
    if (!ok)
        advise(p, error);
    clp_buf_free(&text);
    return ok;
}

/* False when --disable-pass names an unknown pass. */
static bool check_disabled(pipeline *p, clp_buf *error)
{
    const clp_list *names = p->config->disabled;
    for (size_t i = 0; i < names->count; i++) {
        /* The message comes first, since suggest_pass appends to it. */
        clp_buf_printf(error, "--disable-pass: unknown pass '%s'", names->items[i]);
        bool is_known = suggest_pass(p, names->items[i], error);
        /* A plugin's passes are in no list, and go by their class names. */
        if (!is_known && !p->config->plugins->count)
            return false;
        clp_buf_truncate(error, 0);
    }
    return true;
}

/* Makes the passes of a table, and their steps, known to LLVM. With `is_skipped`, each only warns
 * when it runs. False when --passes names a pass that needs --stop-after=optimise, without that. */
static bool register_table(pipeline *p, const named_pass *table, bool is_skipped, clp_buf *error)
{
    for (const named_pass *pass = table; pass && pass->name; pass++) {
        seam_pipeline_register(p->llvm, pass->name, is_skipped ? NULL : pass);
        if (pass->needs_stop && !p->config->is_last && clp_list_has(&p->named, pass->name))
            return clp_fail(
                error, "%s is right only in its own place; --stop-after=optimise shows its work",
                pass->name);
        if (!register_table(p, pass->steps, is_skipped, error))
            return false;
    }
    return true;
}

/* Registers clpipe's passes and the plugins', and then parses the list that may name them. */
static bool set_up_passes(pipeline *p, clp_buf *error)
{
    const pipeline_config *config = p->config;
    if (!register_table(p, OWN_PASSES, false, error))
        return false;
    for (size_t i = 0; i < TARGET_COUNT; i++)
        if (!register_table(p, TARGETS[i]->passes, TARGETS[i] != config->target, error))
            return false;
    for (size_t i = 0; i < config->plugins->count; i++)
        if (!seam_pipeline_load_plugin(p->llvm, config->plugins->items[i], ir_writer(error)))
            return false;
    if (!parse_passes(p, error))
        return false;
    return check_disabled(p, error);
}

pipeline *pipeline_new(const pipeline_config *config, clp_buf *error)
{
    pipeline *p = clp_zalloc(1, sizeof *p);
    p->config = config;
    clp_list_split(&p->named, config->passes ? config->passes : "", ",()<>");
    p->llvm = seam_pipeline_new(&(seam_pipeline_options){
        .machine = config->machine,
        /* A portable form's driver vectorises across work-items, which vectors only hinder. */
        .vectorise = config->machine != NULL,
        .disjoint_spaces = config->target ? config->target->disjoint_spaces : 0,
        .user = p,
        .before_pass = before_pass,
        .after_pass = after_pass,
        .run_own = run_own,
        .version_accumulators = pass_version_accumulators,
        .hoist_loads = pass_hoist_loads,
        .extend_preset = config->machine ? accumulator_passes : NULL});
    if (!set_up_passes(p, error)) {
        pipeline_free(p);
        return NULL;
    }
    return p;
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

/* Whether this is the preset -O2 or -O3, on a whole program, with no limit on unrolling. */
static bool unrolls_freely(const pipeline_config *config)
{
    return !config->passes && !config->has_imports && clp_has_word("2 3", config->level) &&
           !config->limits.no_unrolling && config->limits.unroll_threshold == NO_LIMIT &&
           config->limits.unroll_max_count == NO_LIMIT;
}

bool pipeline_run(pipeline *p, LLVMModuleRef module, clp_buf *error)
{
    CLP_ASSERT(p->config->target); /* only a pipeline that is just listed may lack one */
    bool has_collective_calls = convergence_mark(module, p->config->has_imports);
    p->guarded = has_collective_calls ? module : NULL;
    unroll_limit_raise(&p->config->limits, p->config->level);
    seam_pipeline_run(p->llvm, module, has_collective_calls);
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
