#include "tune/bisect.h"

#include "os/signals.h"
#include "tune/trials/compiling.h"
#include "tune/trials/trial.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LIMIT_FLAG "--opt-bisect-limit="
/* Half-optimised code may not build or may be too slow. The search gives up after so many. */
enum { MOST_UNCLEAR_TRIALS = 12 };

typedef enum { UNKNOWN, AGREES, DIFFERS, UNCLEAR } verdict;

typedef struct {
    experiment *e;
    subject *s;
    const candidate *tried;
    clp_list passes;   /* as "gvn on blur"; the first has the number 1 */
    verdict *verdicts; /* for each limit, from 0 to the number of passes */
    size_t good, bad;  /* the limits that enclose the fault */
    clp_buf symptom;   /* of the limit `bad` */
} bisection;

/* The compiler lists each pass that it runs under a limit. The user's own limit is kept. */
static void list_passes(bisection *b)
{
    candidate listed = {0};
    if (!clp_list_value(&b->e->options->code.flags, LIMIT_FLAG))
        clp_list_addf(&listed.pipeline, LIMIT_FLAG "%d", INT32_MAX);
    clp_list_extend(&listed.pipeline, &b->tried->pipeline);
    clp_compile_result made = candidate_call_compiler(b->e, b->s, &listed);
    clp_list lines = {0};
    clp_list_split(&lines, clp_buf_str(&made.log), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *numbered = clp_after(lines.items[i], "running pass ");
        const char *colon = numbered ? strstr(numbered, ": ") : NULL;
        if (colon)
            clp_list_add(&b->passes, colon + strlen(": "));
    }
    clp_list_free(&lines);
    clp_compile_result_free(&made);
    candidate_free(&listed);
}

static void describe_symptom(const candidate *c, clp_buf *out)
{
    clp_buf_truncate(out, 0);
    if (c->outcome != WRONG)
        clp_buf_printf(out, "the trial %s%s", OUTCOME_NAMES[c->outcome], c->note.size ? ": " : "");
    clp_buf_puts(out, clp_buf_str(&c->note));
}

/* A build that fails or hangs tells nothing of the values, unless that is what is looked for. */
static verdict verdict_on(const bisection *b, outcome found)
{
    if (found == RIGHT)
        return AGREES;
    if (found == WRONG || found == CRASHED || found == b->tried->outcome)
        return DIFFERS;
    return UNCLEAR;
}

/* Compiles and checks a build with these flags, and sets `symptom` if it differs. */
static verdict try_limit(const bisection *b, const clp_list *flags, size_t limit, clp_buf *symptom)
{
    candidate c = {0};
    clp_list_extend(&c.pipeline, flags);
    clp_list_addf(&c.pipeline, LIMIT_FLAG "%zu", limit);
    candidates_compile(b->e, b->s, &c, 1);
    if (c.outcome == UNTRIED)
        trial_check(b->e, b->s, &c);
    verdict found = verdict_on(b, c.outcome);
    if (found == DIFFERS)
        describe_symptom(&c, symptom);
    candidate_free(&c);
    return found;
}

static verdict narrow_at(bisection *b, size_t limit)
{
    verdict found = try_limit(b, &b->tried->pipeline, limit, &b->symptom);
    b->verdicts[limit] = found;
    if (found == AGREES)
        b->good = limit;
    else if (found == DIFFERS)
        b->bad = limit;
    return found;
}

/* The middle of the longest run of untried limits between the bounds, or 0 if there is none. */
static size_t next_limit(const bisection *b)
{
    size_t middle = 0, longest = 0, run = 0;
    for (size_t limit = b->good + 1; limit < b->bad; limit++) {
        run = b->verdicts[limit] == UNKNOWN ? run + 1 : 0;
        if (run > longest) {
            longest = run;
            middle = limit - run / 2;
        }
    }
    return middle;
}

static void narrow(bisection *b)
{
    size_t unclear = 0;
    for (size_t limit = next_limit(b); limit; limit = next_limit(b)) {
        if (narrow_at(b, limit) == UNCLEAR)
            unclear++;
        if (unclear == MOST_UNCLEAR_TRIALS || clp_os_is_interrupted())
            return;
    }
}

/* Appends a space and the word, quoted for a shell if need be. */
static void add_shell_word(const char *word, clp_buf *out)
{
    bool is_plain = true;
    for (const char *c = word; *c; c++)
        if (!clp_is_identifier_char(*c) && !strchr("-+=,.:/", *c))
            is_plain = false;
    clp_buf_puts(out, is_plain ? " " : " '");
    for (const char *c = word; *c; c++)
        if (*c == '\'')
            clp_buf_puts(out, "'\\''");
        else
            clp_buf_putc(out, *c);
    clp_buf_puts(out, is_plain ? "" : "'");
}

/* The command compiles as the trials did, so that its passes have the same numbers. */
static void add_command(const bisection *b, clp_buf *out)
{
    const workload *w = &b->s->work;
    clp_list words = {0};
    clp_list_add(&words, w->path.data);
    clp_list_extend(&words, &w->build);
    if (w->folder)
        clp_list_addf(&words, "--kernel=%s", w->kernel.name.data);
    clp_list_extend(&words, &b->e->options->code.flags);
    clp_list_extend(&words, &b->tried->pipeline);
    clp_form named = clp_flags_take_form(&words);
    clp_list_addf(&words, "--emit=%s", CLP_FORMS[named == CLP_NO_FORM ? b->s->form : named]->name);
    const char *profile = b->e->options->code.target.profile;
    if (profile)
        clp_list_addf(&words, "--profile=%s", profile);
    else
        clp_list_addf(&words, "--device=%zu", b->e->device.index);
    clp_buf_puts(out, "  This shows its change:\n    clpipe");
    for (size_t i = 0; i < words.count; i++)
        add_shell_word(words.items[i], out);
    clp_buf_printf(out, " " LIMIT_FLAG "%zu --print-changed -o /dev/null", b->bad);
    clp_buf_printf(out, " 2>&1 | sed -n '/^running pass %zu:/,$p'\n", b->bad);
    clp_list_free(&words);
}

static void explain_passes(const bisection *b, clp_buf *out)
{
    const char *pass = b->passes.items[b->bad - 1], *symptom = clp_buf_str(&b->symptom);
    bool has_good_limit = b->verdicts[b->good] == AGREES;
    if (has_good_limit && b->bad == b->good + 1) {
        clp_buf_printf(out, "  Pass %zu of %zu changes the results: %s.\n  After it, %s.\n", b->bad,
                       b->passes.count, pass, symptom);
        add_command(b, out);
        return;
    }
    if (has_good_limit)
        clp_buf_printf(out, "  The results agree after %zu passes.\n", b->good);
    clp_buf_printf(out, "  After pass %zu of %zu, %s, %s.\n", b->bad, b->passes.count, pass,
                   symptom);
    clp_buf_puts(out, "  The builds that stop earlier failed or timed out, so no one pass can be "
                      "named.\n");
}

/* The options that change the code without any pass that can be stopped. */
typedef struct {
    const char *start, *finding;
    bool reaches_reference; /* when it is given outside --compare */
} suspect;
static const suspect SUSPECTS[] = {
    {"--coarsen=",
     "--coarsen, so work-items depend on each other, or coarsened code is built wrongly", false},
    {"--assume=", "--assume, so a fact does not hold in this launch", false},
    {"-cl-", "the -cl- options of the --compare, which allow other results", true},
    {"-D", "the macros of the --compare, which make another program of it", true},
};

/* Whether the build agrees with no pass, once all flags of that kind are taken away. */
static bool agrees_without(const bisection *b, const suspect *kind)
{
    const launch_options *given = b->e->options;
    launch_options fewer = *given;
    fewer.code.flags = (clp_list){0};
    clp_list own = {0};
    clp_list_extend(&own, &b->tried->pipeline);
    clp_list_extend(&fewer.code.flags, &given->code.flags);
    bool has_any = clp_list_remove_starting(&own, kind->start);
    if (!kind->reaches_reference)
        has_any |= clp_list_remove_starting(&fewer.code.flags, kind->start);
    clp_buf ignored = {0};
    b->e->options = &fewer;
    bool agrees = has_any && try_limit(b, &own, 0, &ignored) == AGREES;
    b->e->options = given;
    clp_buf_free(&ignored);
    clp_list_free(&own);
    clp_list_free(&fewer.code.flags);
    return agrees;
}

static void explain_no_pass(const bisection *b, clp_buf *out)
{
    clp_buf_printf(out, "  With no pass at all, %s.\n", clp_buf_str(&b->symptom));
    if (b->tried->outcome == FAILED) /* it has no results, and its message has the cause */
        return;
    for (size_t i = 0; i < CLP_COUNT(SUSPECTS); i++) {
        if (agrees_without(b, &SUSPECTS[i])) {
            clp_buf_printf(out, "  The results agree without %s.\n", SUSPECTS[i].finding);
            return;
        }
    }
    clp_buf_puts(out,
                 "  What remains is the front end, a pass that LLVM marks as required, "
                 "legalisation, the driver,\n"
                 "  or undefined behaviour in the kernel. Try another --emit or --device, and for "
                 "floats a --tolerance.\n");
}

void bisect_explain(experiment *e, const candidate *tried, clp_buf *out)
{
    if (tried->outcome == RIGHT) {
        clp_buf_puts(out, "  The results agree with the reference, so there is no pass to find.\n");
        return;
    }
    bisection b = {.e = e, .s = &e->subjects[0], .tried = tried};
    list_passes(&b);
    b.verdicts = clp_zalloc(b.passes.count + 1, sizeof *b.verdicts);
    b.bad = b.passes.count;
    describe_symptom(tried, &b.symptom);
    narrow_at(&b, 0);
    narrow(&b);
    if (b.bad)
        explain_passes(&b, out);
    else if (b.verdicts[0] == DIFFERS)
        explain_no_pass(&b, out);
    else
        clp_buf_puts(out, "  The compiler lists no pass for this build, so none can be named.\n");
    free(b.verdicts);
    clp_list_free(&b.passes);
    clp_buf_free(&b.symptom);
}
