/* Bounds what unrolling does to a whole nest. LLVM's thresholds look at one loop at a time, and a
 * pragma bypasses them. So before each unroller runs, this works out the most that it could do to
 * each loop, and marks the loop to stay rolled where that would pass a limit.
 *
 * LLVM has two unrollers. loop-unroll-full runs early, on one loop at a time, and may come back to
 * a loop whose trip count has become known. loop-unroll runs late, on a whole function. What must
 * be remembered between their runs is kept in each loop's metadata, as the notes below. */
#include "optimise/growth.h"
#include "optimise/loop_hints.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

/* Where the loop is in the source, as FILE:LINE:COLUMN. */
#define PLACE LOOP_NOTE "place"
/* Is set once a remark has said why the loop stays rolled. */
#define IS_EXPLAINED LOOP_NOTE "explained"
/* The most copies of one inner body that unrolling has put inside this loop. */
#define COPIES LOOP_NOTE "copies"
/* How many times an unrolled outer loop has repeated this one, and how large that whole nest was.
 * The repeats look like nests of their own, but must share one budget. */
#define REPEATS LOOP_NOTE "repeats"
#define NEST_SIZE LOOP_NOTE "nest"

/* With no trip count, LLVM makes at most 8 copies, by peeling or with a remainder loop besides. */
enum { SPECULATIVE_COPIES = 9 };

/* The state of the decisions about one nest. */
typedef struct {
    const limits *limits;
    bool is_last_chance; /* no later simplification will reveal a trip count */
    uint64_t planned;    /* instructions of growth that were granted and have not happened yet */
} planner;

/* The most that unrolling one loop could do. */
typedef struct {
    bool has_exact_trips;
    uint64_t copies;     /* of this loop's body */
    uint64_t all_copies; /* of the innermost body, with those of the loops inside and around */
    uint64_t body_size;  /* instructions in the loop, once the loops inside it are unrolled */
    uint64_t growth;     /* instructions that the copies add */
    uint64_t nest_size;  /* instructions in the whole nest afterwards */
} forecast;

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* A product that stops at a huge number, so that sums of such products cannot overflow. */
static uint64_t times(uint64_t a, uint64_t b)
{
    const uint64_t huge = 1ULL << 48;
    if (a && b > huge / a)
        return huge;
    return a * b;
}

/* Whether any limit applies to a loop that has a pragma, or to one that has none. */
static bool has_limit(const limits *limits, bool has_pragma)
{
    return limits->no_unrolling || limits->unroll_threshold != NO_LIMIT ||
           limits->unroll_max_count != NO_LIMIT ||
           (has_pragma && limits->pragma_unroll_threshold != NO_LIMIT);
}

bool unroll_limit_exists(const limits *limits)
{
    return has_limit(limits, true);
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

/* The most copies of the body that an unroller could leave. `trips` and `exact` are what
 * seam_loop_trips gives. */
static uint64_t most_copies(loop_hint hint, unsigned trips, bool exact)
{
    CLP_ASSERT(trips || !exact);
    uint64_t count = hint.count ? hint.count : seam_unsigned_option("unroll-count");
    if (exact && (!hint.count || count >= trips))
        return trips;
    if (count) {
        bool needs_remainder_loop = !exact || trips % count != 0;
        return needs_remainder_loop ? count + 1 : count;
    }
    /* Here `trips` is at most a bound, up to which LLVM unrolls if it is small or a pragma asks. */
    uint64_t small = larger(seam_unsigned_option("unroll-max-upperbound"), SPECULATIVE_COPIES);
    if (trips && (trips <= small || hint.has_pragma))
        return trips;
    return SPECULATIVE_COPIES;
}

static uint64_t nest_size(const seam_loop *loop)
{
    while (seam_loop_parent(loop))
        loop = seam_loop_parent(loop);
    return seam_loop_size(loop);
}

/* `inner_growth` is the part of `plan->planned` that lies inside this loop. */
static forecast forecast_of(const planner *plan, const seam_loop_tree *tree, const seam_loop *loop,
                            uint64_t inner_growth)
{
    CLP_ASSERT(inner_growth <= plan->planned);
    forecast f;
    unsigned trips = seam_loop_trips(tree, loop, &f.has_exact_trips);
    uint64_t repeats = loop_number(loop, REPEATS, 1);
    uint64_t size_now = larger(nest_size(loop), loop_number(loop, NEST_SIZE, 0));
    f.copies = most_copies(loop_hint_of(loop), trips, f.has_exact_trips);
    f.all_copies = times(times(f.copies, repeats), loop_number(loop, COPIES, 1));
    f.body_size = seam_loop_size(loop) + inner_growth;
    f.growth = times(f.body_size, f.copies - 1);
    f.nest_size = size_now + plan->planned + times(f.growth, repeats);
    return f;
}

/* Whether the unrolling would break a limit. If so, `reason`, which starts empty, says which. */
static bool breaks_limit(const limits *limits, bool has_pragma, const forecast *f, clp_buf *reason)
{
    CLP_ASSERT(!reason->size);
    bool is_pragmas = has_pragma && limits->pragma_unroll_threshold != NO_LIMIT;
    uint64_t threshold = is_pragmas ? limits->pragma_unroll_threshold : limits->unroll_threshold;
    if (limits->no_unrolling)
        clp_buf_puts(reason, "-fno-unroll-loops is given");
    else if (f->nest_size > threshold)
        clp_buf_printf(reason,
                       "the nest would grow to %" PRIu64
                       " instructions, past --%sunroll-threshold=%" PRIu64,
                       f->nest_size, is_pragmas ? "pragma-" : "", threshold);
    else if (f->all_copies > limits->unroll_max_count)
        clp_buf_printf(
            reason, "it would make %" PRIu64 " copies of a body, past --unroll-max-count=%" PRIu64,
            f->all_copies, limits->unroll_max_count);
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

/* The notes REPEATS and NEST_SIZE, for the loops inside one that will be unrolled. */
typedef struct {
    uint64_t repeats, nest_size;
} repetition;

static void mark_repeated(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    const repetition *outer = user;
    (void)tree;
    loop_set_number(loop, REPEATS, larger(loop_number(loop, REPEATS, 1), outer->repeats));
    loop_set_number(loop, NEST_SIZE, larger(loop_number(loop, NEST_SIZE, 0), outer->nest_size));
}

static void count_unrollable(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    uint64_t *count = user;
    (void)tree;
    if (!loop_hint_of(loop).keep_rolled)
        *count += 1;
}

/* Notes an unrolling that was granted in the loops around and inside, for later decisions. */
static void record_plan(const seam_loop_tree *tree, seam_loop *loop, const forecast *f)
{
    uint64_t inside = times(f->copies, loop_number(loop, COPIES, 1));
    for (seam_loop *outer = seam_loop_parent(loop); outer; outer = seam_loop_parent(outer))
        loop_set_number(outer, COPIES, larger(loop_number(outer, COPIES, 1), inside));

    /* Every copy of every inner loop that may yet be unrolled shares the nest's one budget. */
    uint64_t sharers = 0;
    loop_visit(tree, loop, count_unrollable, &sharers);
    repetition outer = {.repeats = times(times(f->copies, sharers), loop_number(loop, REPEATS, 1)),
                        .nest_size = f->nest_size};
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

/* Whether a decision on the loop is final. If not, a later run may know its trip count. */
static bool is_final(const planner *plan, const forecast *f)
{
    return f->has_exact_trips || plan->is_last_chance;
}

/* Decides on a loop to which a limit applies. A final decision is recorded and reported. */
static bool fits_limits(const planner *plan, const seam_loop_tree *tree, seam_loop *loop,
                        const forecast *f)
{
    bool has_pragma = loop_hint_of(loop).has_pragma;
    clp_buf reason = {0};
    bool fits = f->copies == 1 || !breaks_limit(plan->limits, has_pragma, f, &reason);
    if (!fits && is_final(plan, f))
        keep_rolled(plan->limits, loop, reason.data);
    clp_buf_free(&reason);
    if (!fits || !is_final(plan, f))
        return fits;

    record_plan(tree, loop, f);
    if (has_pragma && f->copies > 1)
        note(plan->limits, NOTE_PASSED, loop,
             "unroll pragma allowed: the nest grows to about %" PRIu64
             " instructions, within the limit",
             f->nest_size);
    return true;
}

/* Whether an unroller may run on the loop now. `inner_growth` is as for forecast_of. */
static bool may_unroll(planner *plan, const seam_loop_tree *tree, seam_loop *loop,
                       uint64_t inner_growth)
{
    loop_hint hint = loop_hint_of(loop);
    if (hint.keep_rolled)
        return true; /* the unroller itself obeys that */
    bool is_limited = has_limit(plan->limits, hint.has_pragma);
    if (!is_limited && !hint.has_pragma)
        return true;

    forecast f = forecast_of(plan, tree, loop, inner_growth);
    if (is_limited && !fits_limits(plan, tree, loop, &f))
        return false;
    if (!is_limited && (f.has_exact_trips || hint.count))
        warn_if_slow(plan->limits, loop, f.body_size + f.growth);
    if (is_final(plan, &f))
        plan->planned += f.growth;
    return true;
}

/* Decides on the inner loops first, which is the order in which LLVM unrolls. */
static void plan_nest(planner *plan, const seam_loop_tree *tree, seam_loop *loop)
{
    uint64_t before = plan->planned;
    for (size_t i = 0; seam_loop_child(tree, loop, i); i++)
        plan_nest(plan, tree, seam_loop_child(tree, loop, i));
    may_unroll(plan, tree, loop, plan->planned - before);
}

/* Marks each loop of a function that the late unroller must leave rolled. */
static void plan_function(const limits *limits, const seam_loop_tree *tree)
{
    for (size_t i = 0; seam_loop_child(tree, NULL, i); i++) {
        planner plan = {.limits = limits, .is_last_chance = true};
        plan_nest(&plan, tree, seam_loop_child(tree, NULL, i));
    }
}

/* Raises one of LLVM's options from its default, `own`, if `limit` is higher. LLVM weighs some
 * instructions as several, so it gets twice the limit, and the limit itself decides. */
static void raise_threshold(const char *option, uint64_t own, uint64_t limit)
{
    if (limit == NO_LIMIT || limit <= own)
        return;
    uint64_t doubled = limit < INT32_MAX / 2 ? 2 * limit : INT32_MAX;
    char value[24];
    (void)snprintf(value, sizeof value, "%" PRIu64, doubled);
    seam_default_option(option, value);
}

/* The threshold up to which LLVM unrolls of its own accord at that -O level. */
static uint64_t llvm_threshold(const char *level)
{
    enum { NONE = 0, USUAL = 150, AT_O3 = 300 };
    if (strchr("1sz", *level))
        return NONE;
    return *level == '3' ? AT_O3 : USUAL;
}

void unroll_limit_raise(const limits *limits, const char *level)
{
    enum { LLVM_PRAGMA_THRESHOLD = 16384 };
    uint64_t for_pragmas = limits->pragma_unroll_threshold;
    if (for_pragmas == NO_LIMIT)
        for_pragmas = limits->unroll_threshold;
    raise_threshold("unroll-threshold", llvm_threshold(level), limits->unroll_threshold);
    raise_threshold("pragma-unroll-threshold", LLVM_PRAGMA_THRESHOLD, for_pragmas);
}

bool unroll_limit_allows(const limits *limits, const seam_pass *pass)
{
    if (clp_equal(pass->name, "loop-unroll-full") && pass->loop) {
        planner plan = {.limits = limits};
        return may_unroll(&plan, seam_pass_loops(pass), pass->loop, 0);
    }
    if (clp_equal(pass->name, "loop-unroll") && pass->function)
        plan_function(limits, seam_pass_loops(pass));
    /* Unroll-and-jam picks its count from the inner loop's, which cannot be bounded beforehand. */
    if (clp_equal(pass->name, "loop-unroll-and-jam"))
        return !has_limit(limits, true);
    return true;
}

static void record_place(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    (void)user, (void)tree;
    LLVMMetadataRef location = seam_loop_location(loop);
    if (!location)
        return;
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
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

/* Says why a loop that no limit has held back is still there. */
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

/* Leaves the loop with the hint that the driver is to get, and with none of our notes. */
static void finish_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    const limits *limits = user;
    loop_hint hint = loop_hint_of(loop);
    if (limits->explains && !loop_number(loop, IS_EXPLAINED, 0) && *loop_text(loop, PLACE))
        explain(limits, tree, loop);
    if (hint.has_pragma && has_limit(limits, true))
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
