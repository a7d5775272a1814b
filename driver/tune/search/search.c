#include "tune/search/search.h"

#include "os/os.h"
#include "os/signals.h"
#include "tune/candidates/change.h"
#include "tune/search/find_changes.h"
#include "tune/trials/compiling.h"
#include "tune/trials/trial.h"

#include <stdlib.h>
#include <string.h>

#define NOISE_FACTOR 1.02
/* A build is slow if it takes so many times as long as the leader's, and a second more. */
#define SLOW_BUILD_FACTOR 3

/* What a candidate must do to become the leader. */
typedef enum {
    MUST_WIN,      /* be faster by more than noise explains */
    MUST_NOT_LOSE, /* be no slower than NOISE_FACTOR allows, since it is wanted for another reason
                    */
} bar;

void search_describe(const search *s, const candidate *c, clp_buf *out)
{
    candidate_describe(c, subject_first_launch(s->subject)->range.dimensions, out);
}

static bool was_compiled(const search *s, const candidate *c)
{
    for (size_t i = 0; i < s->compiled.count; i++)
        if (candidate_has_same_choices(&s->compiled.items[i], c))
            return true;
    return false;
}

static void note_as_compiled(search *s, const candidate *c)
{
    size_t count = s->compiled.count;
    clp_reserve(&s->compiled.items, &s->compiled.capacity, count + 1, sizeof *c);
    s->compiled.items[count] = candidate_without_code(c);
    s->compiled.count++;
}

/* Whether the same code and launch have been judged. */
static bool was_judged(const search *s, const candidate *compiled)
{
    return candidate_is_same(compiled, &s->plain) || history_find(&s->tried, compiled);
}

/* After the default build has failed: compiles it in the next of the device's forms that can hold
 * the program. If none can, the build keeps its failure, since that is the one to report. */
static bool compile_in_next_form(search *s)
{
    while (experiment_try_next_form(s->e, s->subject)) {
        candidate other = space_candidate(&s->space, NULL);
        candidates_compile(s->e, s->subject, &other, 1);
        if (other.outcome == UNTRIED) {
            candidate_free(&s->plain);
            s->plain = other;
            return true;
        }
        candidate_free(&other);
    }
    return false;
}

bool search_prepare(search *s, clp_buf *why)
{
    s->plain = space_candidate(&s->space, NULL);
    s->leader = &s->plain;
    candidates_compile(s->e, s->subject, &s->plain, 1);
    if (s->plain.outcome == FAILED)
        compile_in_next_form(s);
    note_as_compiled(s, &s->plain);
    if (s->plain.outcome != UNTRIED)
        return clp_fail(why, "%s", clp_buf_str(&s->plain.note));
    return true;
}

static const char *why_only_drivers_code(const search *s)
{
    if (!s->e->is_exact)
        return NULL;
    /* The first three go by the kernel's code, since the difference may show only in a branch that
     * no kept launch takes. */
    const char *effects = s->subject->signature->effects;
    if (clp_has_word(effects, CLP_REORDERS_FLOATS))
        return "its build options let each build round in its own way";
    if (experiment_may_round_otherwise(s->e, s->subject, s->subject->form))
        return "clpipe's code for this GPU may fuse a product or round a builtin in another way";
    if (clp_has_word(effects, CLP_ESTIMATES_UNIFORMS) && s->e->device.widens_uniform_calls)
        return "this driver would round its mad, rsqrt or native division in another way";
    if (s->plain.outcome == INEXACT)
        return "clpipe's build rounds in another way";
    return NULL;
}

/* Times `c` beside `rival`, which are numbers 0 and 1 in the timings. */
static bool time_pair(search *s, candidate *c, candidate *rival, bool is_race, timings *t)
{
    candidate *pair[] = {c, rival};
    trial request = {
        .candidates = pair, .count = 2, .seconds = SEARCH_TRIAL_SECONDS, .is_race = is_race};
    return trial_run(s->e, s->subject, request, t);
}

bool search_begin(search *s, clp_buf *why)
{
    candidate *reference = &s->subject->reference;
    if (!experiment_begin(s->e, s->subject, &s->plain, why))
        return false;
    double trial_start = clp_os_seconds();
    timings t;
    bool is_timed = time_pair(s, &s->plain, reference, false, &t);
    while (!is_timed && s->plain.outcome == FAILED && compile_in_next_form(s))
        is_timed = time_pair(s, &s->plain, reference, false, &t);
    if (!is_timed)
        return clp_fail(why, "the default build is %s, beside the driver's own%s%s",
                        OUTCOME_NAMES[s->plain.outcome], s->plain.note.size ? ": " : "",
                        clp_buf_str(&s->plain.note));
    s->trial_seconds = clp_os_seconds() - trial_start;
    s->leaders_trial_seconds = s->trial_seconds;
    trial_take_times(&t, 0, &s->plain);
    trial_take_times(&t, 1, reference);

    space_complete(&s->space, s->e, s->subject, s->has_loose_maths);
    s->point = clp_zalloc(s->space.count, sizeof *s->point);
    s->why_drivers_code = why_only_drivers_code(s);
    if (s->why_drivers_code) {
        s->leader = reference;
        note_as_compiled(s, reference);
    }
    return true;
}

bool search_has_begun(const search *s)
{
    return s->point != NULL;
}

static void print_line(const search *s, const candidate *c)
{
    clp_buf line = {0};
    if (c->outcome == RIGHT)
        clp_buf_printf(&line, "%5.2fx ", s->plain.seconds / c->seconds);
    else
        clp_buf_printf(&line, "%s%s%s: ", OUTCOME_NAMES[c->outcome], c->note.size ? ", " : "",
                       clp_buf_str(&c->note));
    search_describe(s, c, &line);
    say("%s\n", line.data);
    clp_buf_free(&line);
}

/* Holds a trial against the leader, and returns whether the candidate clears the bar. */
static bool measure(search *s, candidate *c, bar needed)
{
    timings t;
    double start = clp_os_seconds();
    bool has_compiled = c->outcome == UNTRIED;
    if (!has_compiled || !time_pair(s, c, s->leader, needed == MUST_WIN, &t))
        return false;
    trial_take_times(&t, 0, c);
    /* The machine's speed drifts, so the time is put on the scale of the leader's. */
    double over_leader = timings_ratio(&t, 0, 1);
    c->seconds = s->leader->seconds * over_leader;
    double cost = clp_os_seconds() - start;
    s->trial_seconds = (s->trial_seconds + cost + c->compile_seconds) / 2;
    if (c->outcome != RIGHT)
        return false;
    bool clears = needed == MUST_WIN ? timings_beats(&t, 0, 1) : over_leader <= NOISE_FACTOR;
    if (clears)
        s->leaders_trial_seconds = cost;
    return clears;
}

typedef enum { CLEARS_BAR, FALLS_SHORT, INTERRUPTED } assessment;

/* Gives the candidate its findings, by a trial only if they are not known. */
static assessment assess(search *s, candidate *c, bar needed)
{
    if (candidate_is_same(c, s->leader)) {
        candidate_take_findings(c, s->leader);
        c->outcome = RIGHT;
        return CLEARS_BAR;
    }
    const history_entry *earlier = history_find(&s->resumed, c);
    if (earlier) {
        candidate_take_findings(c, &earlier->candidate);
        return earlier->is_kept ? CLEARS_BAR : FALLS_SHORT;
    }
    bool clears = measure(s, c, needed);
    /* Ctrl-C is looked for only here, so that a candidate whose line is printed is also saved. */
    if (clp_os_is_interrupted())
        return INTERRUPTED;
    if (!s->is_quiet)
        print_line(s, c);
    return clears ? CLEARS_BAR : FALLS_SHORT;
}

/* Takes what the candidate owns. */
static void make_leader(search *s, candidate *c)
{
    candidate_free(&s->best);
    s->best = *c;
    s->best.outcome = RIGHT;
    s->leader = &s->best;
    *c = (candidate){0};
}

/* A coarsened kernel may take a driver many seconds to build. After one such has lost, those with
 * as many copies or more would only use up the budget. */
static void learn_from_loss(search *s, const candidate *c)
{
    bool is_slow = c->build_seconds > SLOW_BUILD_FACTOR * s->leader->build_seconds + 1;
    if (change_copies(&c->change) > change_copies(&s->leader->change) &&
        (is_slow || c->outcome == TIMED_OUT))
        s->too_many_copies = change_copies(&c->change);
}

/* Returns whether the compiled candidate has become the leader. */
static bool judge(search *s, candidate *c, bar needed)
{
    note_as_compiled(s, c);
    if (needed == MUST_WIN && was_judged(s, c))
        return false;
    assessment found = assess(s, c, needed);
    if (found == INTERRUPTED)
        return false;
    bool is_kept = found == CLEARS_BAR;
    if (!candidate_is_same(c, &s->plain))
        history_note(&s->tried, c, is_kept);
    if (is_kept)
        make_leader(s, c);
    else
        learn_from_loss(s, c);
    if (s->on_progress && s->tried.count >= s->resumed.count)
        s->on_progress(s->user);
    return is_kept;
}

/* Makes the candidate the leader unless it is slower, and returns whether it did. Frees it. */
static bool adopt_unless_slower(search *s, candidate c)
{
    candidates_compile(s->e, s->subject, &c, 1);
    bool is_kept = !clp_os_is_interrupted() && judge(s, &c, MUST_NOT_LOSE);
    candidate_free(&c);
    return is_kept;
}

/* The leader's choices after the move. */
static candidate candidate_after(const search *s, const move *m)
{
    size_t *point = clp_zalloc(s->space.count, sizeof *point);
    memcpy(point, s->point, s->space.count * sizeof *point);
    space_make_move(&s->space, m, point);
    candidate c = space_candidate(&s->space, point);
    free(point);
    return c;
}

/* The driver's build, in the candidate's groups. */
static candidate drivers_like(const candidate *c)
{
    return (candidate){.is_drivers = true, .change = clp_launch_change_for(NULL, c->change.group)};
}

/* Sets `c` to what the move leads to. False, with nothing to free, if that needs no trial. */
static bool plan_move(const search *s, const move *m, candidate *c)
{
    *c = candidate_after(s, m);
    if (s->why_drivers_code) {
        candidate drivers = drivers_like(c);
        candidate_free(c);
        *c = drivers;
    }
    bool is_too_large = s->too_many_copies && change_copies(&c->change) >= s->too_many_copies;
    if (!is_too_large && change_fits(s->subject, &c->change) && !was_compiled(s, c))
        return true;
    candidate_free(c);
    return false;
}

/* They need not win yet: a later choice, such as unrolling, may be what makes use of them. */
static void try_facts(search *s)
{
    space_take_facts(&s->space, s->point);
    if (!adopt_unless_slower(s, space_candidate(&s->space, s->point)))
        memset(s->point, 0, s->space.count * sizeof *s->point);
}

void search_start(search *s)
{
    CLP_ASSERT(search_has_begun(s) && !s->next_move);
    if (s->e->makes_copies && !s->why_drivers_code)
        try_facts(s);
    const move *suggested = space_suggestion(&s->space);
    candidate c;
    if (!suggested || !plan_move(s, suggested, &c))
        return;
    candidates_compile(s->e, s->subject, &c, 1);
    if (!clp_os_is_interrupted() && judge(s, &c, MUST_WIN))
        space_make_move(&s->space, suggested, s->point);
    candidate_free(&c);
}

bool search_is_complete(const search *s)
{
    return s->moves_without_gain >= s->space.move_count;
}

/* The next candidates, which are compiled together to use all cores. They all start from the
 * present leader, so once one of them wins, the rest are dropped. */
typedef struct {
    candidate *candidates;
    size_t *distances; /* for each, how many moves after the search's next one its own lies */
    size_t count, room;
} batch;

static const move *move_ahead(const search *s, size_t start, size_t distance)
{
    return &s->space.moves[(start + distance) % s->space.move_count];
}

static void plan_batch(const search *s, batch *b)
{
    size_t moves_left = s->space.move_count - s->moves_without_gain;
    b->count = 0;
    for (size_t distance = 0; distance < moves_left && b->count < b->room; distance++) {
        if (!plan_move(s, move_ahead(s, s->next_move, distance), &b->candidates[b->count]))
            continue;
        b->distances[b->count] = distance;
        b->count++;
    }
}

/* False when time has run out. A candidate that needs no trial is judged even then. */
static bool judge_batch(search *s, const batch *b, double deadline)
{
    size_t start = s->next_move, without_gain = s->moves_without_gain;
    for (size_t i = 0; i < b->count; i++) {
        candidate *c = &b->candidates[i];
        bool needs_trial = !history_find(&s->resumed, c) && !was_judged(s, c);
        if (clp_os_is_interrupted() || (needs_trial && clp_os_seconds() > deadline))
            return false;
        s->next_move = start + b->distances[i] + 1;
        s->moves_without_gain = without_gain + b->distances[i] + 1;
        if (judge(s, c, MUST_WIN)) {
            space_make_move(&s->space, move_ahead(s, start, b->distances[i]), s->point);
            s->moves_without_gain = 0;
            break;
        }
    }
    return true;
}

/* Compiling and timing take turns, since a compile on another core would disturb the times. */
void search_run(search *s, double deadline)
{
    CLP_ASSERT(search_has_begun(s));
    batch b = {.room = clp_os_cores()};
    b.candidates = clp_zalloc(b.room, sizeof *b.candidates);
    b.distances = clp_zalloc(b.room, sizeof *b.distances);
    bool has_time = true;
    while (has_time && !search_is_complete(s)) {
        bool is_catching_up = s->tried.count < s->resumed.count;
        if (clp_os_seconds() >= deadline && !is_catching_up)
            break;
        plan_batch(s, &b);
        if (!b.count)
            s->moves_without_gain = s->space.move_count;
        candidates_compile(s->e, s->subject, b.candidates, b.count);
        has_time = judge_batch(s, &b, deadline);
        for (size_t i = 0; i < b.count; i++)
            candidate_free(&b.candidates[i]);
    }
    free(b.candidates);
    free(b.distances);
}

void search_simplify(search *s, double deadline)
{
    /* The whole gain may come from the group size. */
    const clp_launch_change *change = &s->leader->change;
    bool may_suffice = change->group[0] && !clp_divides_launch(change);
    if (may_suffice && clp_os_seconds() < deadline &&
        adopt_unless_slower(s, drivers_like(s->leader)))
        return;
    for (size_t i = s->space.count; i-- > 0 && clp_os_seconds() < deadline;) {
        if (!s->space.axes[i].is_of_facts || s->point[i] != WITH_FACTS)
            continue;
        move without = {.axis = i, .choice = DEFAULT_CHOICE};
        if (adopt_unless_slower(s, candidate_after(s, &without)))
            s->point[i] = DEFAULT_CHOICE;
    }
}

void search_free(search *s)
{
    space_free(&s->space);
    candidate_free(&s->plain);
    candidate_free(&s->best);
    for (size_t i = 0; i < s->compiled.count; i++)
        candidate_free(&s->compiled.items[i]);
    free(s->compiled.items);
    history_free(&s->tried);
    history_free(&s->resumed);
    free(s->point);
}
