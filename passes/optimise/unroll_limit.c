/* Bounds what unrolling does to a whole nest. LLVM's thresholds look at one loop at a time, and a
 * pragma bypasses them. So before each unroller runs, this works out the most that it could do to
 * each loop, and takes away the loops where that would pass a limit. */
#include "optimise/growth.h"
#include "optimise/loop_hints.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

#define PLACE LOOP_NOTE "place"
#define IS_EXPLAINED LOOP_NOTE "explained"
/* The most copies of one inner body that unrolling has put inside this loop. */
#define COPIES LOOP_NOTE "copies"
/* How many times an unrolled outer loop has repeated this one, and how large that whole nest was.
 * The repeats look like nests of their own, but must share one budget. */
#define REPEATS LOOP_NOTE "repeats"
#define NEST_SIZE LOOP_NOTE "nest"

/* With no trip count, LLVM makes at most 8 copies, by peeling or with a remainder loop besides. */
enum { SPECULATIVE_COPIES = 9 };

typedef struct {
    const limits *limits;
    bool is_last_chance; /* no later simplification will reveal a trip count */
    uint64_t planned;    /* growth granted in this nest that has not happened yet */
} planner;

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t times(uint64_t a, uint64_t b)
{
    const uint64_t huge = 1ULL << 48;
    return a && b > huge / a ? huge : a * b;
}

static bool has_limit(const limits *limits, bool has_pragma)
{
    return limits->no_unrolling || limits->unroll_threshold != NO_LIMIT ||
           limits->unroll_max_count != NO_LIMIT ||
           (has_pragma && limits->pragma_unroll_threshold != NO_LIMIT);
}

static void note(const limits *limits, note_kind kind, const seam_loop *loop, const char *format,
                 ...) CLP_PRINTF(4);

static void note(const limits *limits, note_kind kind, const seam_loop *loop, const char *format,
                 ...)
{
    clp_buf message = {0};
    va_list args;
    va_start(args, format);
    clp_buf_vprintf(&message, format, args);
    va_end(args);
    limits->note(limits->user, kind, loop_text(loop, PLACE), clp_buf_str(&message));
    clp_buf_free(&message);
}

/* The most copies of the body that an unroller could leave. */
static uint64_t most_copies(loop_hint hint, unsigned trips, bool exact)
{
    uint64_t count = hint.count ? hint.count : seam_unsigned_option("unroll-count");
    if (exact && (!hint.count || count >= trips))
        return trips;
    if (count)
        return count + (!exact || trips % count);
    uint64_t bound = larger(seam_unsigned_option("unroll-max-upperbound"), SPECULATIVE_COPIES);
    return trips && (trips <= bound || hint.has_pragma) ? trips : SPECULATIVE_COPIES;
}

static uint64_t nest_size(const seam_loop *loop)
{
    while (seam_loop_parent(loop))
        loop = seam_loop_parent(loop);
    return seam_loop_size(loop);
}

/* Says in `reason` which limit the plan breaks, if any. */
static bool breaks_limit(const limits *limits, bool has_pragma, uint64_t size, uint64_t copies,
                         clp_buf *reason)
{
    bool separate = has_pragma && limits->pragma_unroll_threshold != NO_LIMIT;
    uint64_t threshold = separate ? limits->pragma_unroll_threshold : limits->unroll_threshold;
    if (limits->no_unrolling)
        clp_buf_puts(reason, "-fno-unroll-loops is given");
    else if (size > threshold)
        clp_buf_printf(reason,
                       "the nest would grow to %" PRIu64
                       " instructions, past --%sunroll-threshold=%" PRIu64,
                       size, separate ? "pragma-" : "", threshold);
    else if (copies > limits->unroll_max_count)
        clp_buf_printf(
            reason, "it would make %" PRIu64 " copies of a body, past --unroll-max-count=%" PRIu64,
            copies, limits->unroll_max_count);
    return reason->size != 0;
}

static void keep_rolled(const limits *limits, seam_loop *loop, const char *reason)
{
    if (loop_hint_of(loop).has_pragma)
        note(limits, NOTE_WARNING, loop, "unroll pragma overruled: %s", reason);
    note(limits, NOTE_MISSED, loop, "loop left rolled: %s", reason);
    loop_set_unroll_count(loop, 1);
    loop_set_number(loop, IS_EXPLAINED, 1);
}

typedef struct {
    uint64_t copies, size;
} repetition;

static void mark_repeated(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    const repetition *outer = user;
    (void)tree;
    loop_set_number(loop, REPEATS, larger(loop_number(loop, REPEATS, 1), outer->copies));
    loop_set_number(loop, NEST_SIZE, larger(loop_number(loop, NEST_SIZE, 0), outer->size));
}

static void count_loop(void *count, const seam_loop_tree *tree, seam_loop *loop)
{
    (void)tree;
    *(uint64_t *)count += !loop_hint_of(loop).keep_rolled;
}

static void record_plan(const seam_loop_tree *tree, seam_loop *loop, uint64_t copies, uint64_t size)
{
    uint64_t inside = times(copies, loop_number(loop, COPIES, 1));
    for (seam_loop *outer = seam_loop_parent(loop); outer; outer = seam_loop_parent(outer))
        loop_set_number(outer, COPIES, larger(loop_number(outer, COPIES, 1), inside));
    uint64_t sharers = 0;
    loop_visit(tree, loop, count_loop, &sharers);
    repetition outer = {times(times(copies, sharers), loop_number(loop, REPEATS, 1)), size};
    loop_visit(tree, loop, mark_repeated, &outer);
}

static void warn_if_slow(const limits *limits, const seam_loop *loop, uint64_t size)
{
    if (size >= SLOW_NEST_SIZE)
        note(limits, NOTE_WARNING, loop,
             "unrolling this nest makes about %" PRIu64 " instructions, which drivers are slow to "
             "build; limit it with --unroll-threshold",
             size);
}

/* `inner_growth` is the part of `plan->planned` that lies inside this loop. */
static bool may_unroll(planner *plan, const seam_loop_tree *tree, seam_loop *loop,
                       uint64_t inner_growth)
{
    loop_hint hint = loop_hint_of(loop);
    bool limited = has_limit(plan->limits, hint.has_pragma);
    if (hint.keep_rolled || (!limited && !hint.has_pragma))
        return true;
    bool exact;
    unsigned trips = seam_loop_trips(tree, loop, &exact);
    uint64_t copies = most_copies(hint, trips, exact);
    uint64_t repeats = loop_number(loop, REPEATS, 1);
    uint64_t growth = times(seam_loop_size(loop) + inner_growth, copies - 1);
    uint64_t size = larger(nest_size(loop), loop_number(loop, NEST_SIZE, 0)) + plan->planned +
                    times(growth, repeats);
    uint64_t all_copies = times(times(copies, repeats), loop_number(loop, COPIES, 1));

    clp_buf reason = {0};
    bool allowed = copies == 1 || !limited ||
                   !breaks_limit(plan->limits, hint.has_pragma, size, all_copies, &reason);
    if (!allowed && (exact || plan->is_last_chance))
        keep_rolled(plan->limits, loop, reason.data);
    clp_buf_free(&reason);
    if (allowed && !limited && (exact || hint.count))
        warn_if_slow(plan->limits, loop, seam_loop_size(loop) + inner_growth + growth);
    if (allowed && (exact || plan->is_last_chance)) {
        if (limited)
            record_plan(tree, loop, copies, size);
        if (limited && hint.has_pragma && copies > 1)
            note(plan->limits, NOTE_PASSED, loop,
                 "unroll pragma allowed: the nest grows to about %" PRIu64
                 " instructions, within the limit",
                 size);
        plan->planned += growth;
    }
    return allowed;
}

static void plan_nest(planner *plan, const seam_loop_tree *tree, seam_loop *loop)
{
    uint64_t before = plan->planned;
    seam_loop *inner;
    for (size_t i = 0; (inner = seam_loop_child(tree, loop, i)); i++)
        plan_nest(plan, tree, inner);
    may_unroll(plan, tree, loop, plan->planned - before);
}

static void plan_function(const limits *limits, const seam_loop_tree *tree)
{
    seam_loop *nest;
    for (size_t i = 0; (nest = seam_loop_child(tree, NULL, i)); i++)
        plan_nest(&(planner){limits, .is_last_chance = true}, tree, nest);
}

/* LLVM weighs some instructions as several, so it gets room to spare, and the limit decides. */
static void raise_threshold(const char *option, uint64_t own, uint64_t limit)
{
    char value[24];
    if (limit == NO_LIMIT || limit <= own)
        return;
    (void)snprintf(value, sizeof value, "%" PRIu64, limit < INT32_MAX / 2 ? 2 * limit : INT32_MAX);
    seam_default_option(option, value);
}

void unroll_limit_raise(const limits *limits, const char *level)
{
    enum { NONE = 0, USUAL = 150, AT_O3 = 300, FOR_PRAGMAS = 16384 }; /* LLVM's own */
    uint64_t own = strchr("1sz", *level) ? NONE : *level == '3' ? AT_O3 : USUAL;
    bool is_separate = limits->pragma_unroll_threshold != NO_LIMIT;
    raise_threshold("unroll-threshold", own, limits->unroll_threshold);
    raise_threshold("pragma-unroll-threshold", FOR_PRAGMAS,
                    is_separate ? limits->pragma_unroll_threshold : limits->unroll_threshold);
}

bool unroll_limit_allows(const limits *limits, const seam_pass *pass)
{
    if (clp_equal(pass->name, "loop-unroll-full") && pass->loop)
        return may_unroll(&(planner){.limits = limits}, seam_pass_loops(pass), pass->loop, 0);
    if (clp_equal(pass->name, "loop-unroll") && pass->function)
        plan_function(limits, seam_pass_loops(pass));
    /* It picks its own count from the inner loop's, so there is no bounding it beforehand. */
    return !clp_equal(pass->name, "loop-unroll-and-jam") || !has_limit(limits, true);
}

static void record_place(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    (void)user, (void)tree;
    LLVMMetadataRef location = seam_loop_location(loop);
    LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
    if (!file)
        return;
    unsigned length;
    const char *name = LLVMDIFileGetFilename(file, &length);
    clp_buf place = {0};
    clp_buf_printf(&place, "%.*s:%u:%u", (int)length, name, LLVMDILocationGetLine(location),
                   LLVMDILocationGetColumn(location));
    loop_set_text(loop, PLACE, place.data);
    clp_buf_free(&place);
}

void unroll_limit_start(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (LLVMGetSubprogram(function))
            loop_visit_function(function, record_place, NULL);
}

static void explain(const limits *limits, const seam_loop_tree *tree, const seam_loop *loop)
{
    bool exact;
    unsigned trips = seam_loop_trips(tree, loop, &exact);
    if (loop_hint_of(loop).keep_rolled)
        note(limits, NOTE_MISSED, loop,
             "loop left rolled: a pragma says so, or it is unrolled in part already");
    else if (exact)
        note(limits, NOTE_MISSED, loop,
             "loop left rolled: LLVM did not find %u copies of %zu instructions worth it; "
             "--unroll-threshold=%" PRIu64 " would allow them",
             trips, seam_loop_size(loop), nest_size(loop) + times(seam_loop_size(loop), trips));
    else
        note(limits, NOTE_MISSED, loop, "loop left rolled: its trip count is not a constant");
}

static void finish_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    const limits *limits = user;
    loop_hint hint = loop_hint_of(loop);
    if (limits->explains && !loop_number(loop, IS_EXPLAINED, 0) && *loop_text(loop, PLACE))
        explain(limits, tree, loop);
    if (!hint.keep_rolled && hint.has_pragma && has_limit(limits, true))
        keep_rolled(limits, loop,
                    "the pipeline did not unroll it, and a limit forbids the driver to");
    else if (hint.keep_rolled || has_limit(limits, false))
        loop_set_unroll_count(loop, 1); /* the spelling that every driver knows */
    seam_loop_replace(loop, LOOP_NOTE, NULL);
}

void unroll_limit_finish(const limits *limits, LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        loop_visit_function(function, finish_loop, (void *)limits);
}
