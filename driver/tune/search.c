#include "tune/search.h"

#include "os/os.h"
#include "os/signals.h"
#include "tune/report.h"

#include <stdlib.h>
#include <string.h>

#define TRIAL_SECONDS 0.2
/* A simpler candidate may be this much slower, which is within the noise. */
#define SIMPLER_MAY_LOSE 1.02

static unsigned dimensions_of(const search *s)
{
    return s->subject->work.kernel.samples[0].launch.range.dimensions;
}

/* Whether the candidate is new by its flags. With `notes`, it is so no longer. */
static bool is_new(search *s, const candidate *c, bool notes)
{
    clp_buf text = {0};
    candidate_describe(c, 3, &text);
    bool is_unseen = clp_index_find(&s->seen, text.data) == CLP_NOT_FOUND;
    if (notes)
        clp_index_add(&s->seen, text.data);
    clp_buf_free(&text);
    return is_unseen;
}

bool search_prepare(search *s, clp_buf *why)
{
    s->tried = json_array();
    s->plain = space_candidate(&s->space, NULL);
    s->leader = &s->plain;
    candidates_compile(s->e, s->subject, &s->plain, 1);
    is_new(s, &s->plain, true);
    clp_index_add(&s->seen, s->plain.identity.hex);
    return s->plain.outcome == UNTRIED || clp_fail(why, "%s", clp_buf_str(&s->plain.note));
}

static const char *why_only_drivers_code(const search *s)
{
    const char *effects = s->subject->signature->effects;
    if (!s->e->is_exact)
        return NULL;
    /* These may show only in a branch that no kept launch takes. */
    if (clp_has_word(effects, CLP_REORDERS_FLOATS))
        return "its build options let each build round in its own way";
    bool is_ours = !(s->e->device.forms & (CLP_FORM_BIT(CLP_SPIRV) | CLP_FORM_BIT(CLP_SPIR)));
    if (clp_has_word(effects, CLP_ROUNDS_FREELY) && is_ours)
        return "clpipe's code for this GPU may fuse a product or round a builtin in another way";
    if (clp_has_word(effects, CLP_ESTIMATES_UNIFORMS) && s->e->device.widens_uniform_calls)
        return "this driver would round its mad, rsqrt or native division in another way";
    return s->plain.outcome == INEXACT ? "clpipe's build rounds in another way" : NULL;
}

bool search_begin(search *s, clp_buf *why)
{
    candidate *entrants[] = {&s->plain, &s->subject->reference};
    timings t;
    double first = clp_os_seconds();
    if (!experiment_begin(s->e, s->subject, &s->plain, why))
        return false;
    double start = clp_os_seconds();
    s->setup_seconds = start - first;
    if (!trial_run(s->e, s->subject, (trial){entrants, 2, TRIAL_SECONDS, false}, &t))
        return clp_fail(why, "the default build is %s, beside the driver's own%s%s",
                        OUTCOME_NAMES[s->plain.outcome], s->plain.note.size ? ": " : "",
                        clp_buf_str(&s->plain.note));
    s->trial_seconds = clp_os_seconds() - start;
    timings_summarise(&t, 0, entrants[0]);
    timings_summarise(&t, 1, entrants[1]);
    space_add_rest(&s->space, s->e, s->subject);
    s->point = clp_zalloc(s->space.count, sizeof *s->point);
    s->why_drivers_code = why_only_drivers_code(s);
    if (s->why_drivers_code) {
        s->leader = &s->subject->reference;
        is_new(s, s->leader, true);
    }
    return true;
}

static json_t *find_module(const json_t *list, const candidate *c)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (clp_equal(json_member(json_array_get(list, i), "module"), c->identity.hex))
            return json_array_get(list, i);
    return NULL;
}

static void tell(const search *s, const candidate *c)
{
    clp_buf line = {0};
    if (c->outcome == RIGHT)
        clp_buf_printf(&line, "%5.2fx ", s->plain.seconds / c->seconds);
    else
        clp_buf_printf(&line, "%s%s%s: ", OUTCOME_NAMES[c->outcome], c->note.size ? ", " : "",
                       clp_buf_str(&c->note));
    candidate_describe(c, dimensions_of(s), &line);
    say("%s\n", line.data);
    clp_buf_free(&line);
}

/* Its time is given on the scale of the default's first measurement. NULL after Ctrl-C. */
static json_t *measure(search *s, candidate *c, bool is_simpler)
{
    candidate *entrants[] = {c, s->leader};
    timings t;
    double start = clp_os_seconds();
    bool is_timed =
        c->outcome == UNTRIED &&
        trial_run(s->e, s->subject, (trial){entrants, 2, TRIAL_SECONDS, !is_simpler}, &t);
    if (clp_os_is_interrupted())
        return NULL;
    if (is_timed) {
        timings_summarise(&t, 0, c);
        c->seconds = s->leader->seconds * timings_ratio(&t, 0, 1);
        s->trial_seconds = (s->trial_seconds + clp_os_seconds() - start + c->compile_seconds) / 2;
    }
    bool is_kept =
        is_timed && c->outcome == RIGHT &&
        (is_simpler ? timings_ratio(&t, 0, 1) <= SIMPLER_MAY_LOSE : timings_beats(&t, 0, 1));
    json_t *result = report_candidate(c);
    json_object_set_new(result, "kept", json_boolean(is_kept));
    if (!s->is_quiet)
        tell(s, c);
    return result;
}

/* Takes what the candidate owns. */
static void make_leader(search *s, candidate *c, const json_t *result)
{
    c->outcome = RIGHT;
    c->build_seconds = json_number_value(json_object_get(result, "build_seconds"));
    c->seconds = json_number_value(json_object_get(result, "kernel_seconds"));
    c->spread = json_number_value(json_object_get(result, "spread"));
    candidate_free(&s->best);
    s->best = *c;
    s->leader = &s->best;
    *c = (candidate){0};
}

/* Returns whether the compiled candidate is the new leader. */
static bool judge(search *s, candidate *c, bool is_simpler)
{
    is_new(s, c, true);
    bool is_known = clp_index_find(&s->seen, c->identity.hex) != CLP_NOT_FOUND;
    if (is_known && !is_simpler)
        return false;
    json_t *result = json_incref(find_module(s->earlier, c));
    if (clp_equal(c->identity.hex, s->leader->identity.hex)) {
        c->seconds = s->leader->seconds;
        c->spread = s->leader->spread;
        c->difference = s->leader->difference;
        c->build_seconds = s->leader->build_seconds;
        c->outcome = RIGHT;
        result = report_candidate(c);
        json_object_set_new(result, "kept", json_true());
    } else if (!result && !(result = measure(s, c, is_simpler))) {
        return false;
    }
    clp_index_add(&s->seen, c->identity.hex);
    bool is_kept = json_is_true(json_object_get(result, "kept"));
    json_t *row = find_module(s->tried, c);
    if (row)
        json_object_update(row, result);
    else if (!is_known)
        json_array_append(s->tried, result);
    if (is_kept)
        make_leader(s, c, result);
    json_decref(result);
    if (s->on_progress && json_array_size(s->tried) >= json_array_size(s->earlier))
        s->on_progress(s);
    return is_kept;
}

/* Frees the candidate. */
static bool compile_and_judge(search *s, candidate c, bool is_simpler)
{
    candidates_compile(s->e, s->subject, &c, 1);
    bool is_kept = !clp_os_is_interrupted() && judge(s, &c, is_simpler);
    candidate_free(&c);
    return is_kept;
}

static void choose_all_facts(const space *all, size_t *point)
{
    for (size_t i = 0; i < all->count; i++)
        if (all->axes[i].kind == AXIS_FACT)
            point[i] = 1;
}

void search_try_facts(search *s)
{
    if (s->why_drivers_code)
        return;
    choose_all_facts(&s->space, s->point);
    /* They stay unless they lose: a later choice may be what makes use of them. */
    if (!compile_and_judge(s, space_candidate(&s->space, s->point), true))
        memset(s->point, 0, s->space.count * sizeof *s->point);
}

static candidate candidate_after(const search *s, move m)
{
    size_t before = s->point[m.axis];
    s->point[m.axis] = m.choice;
    candidate c = space_candidate(&s->space, s->point);
    s->point[m.axis] = before;
    if (s->why_drivers_code) {
        clp_list_free(&c.flags);
        c.is_drivers = true;
    }
    return c;
}

bool search_is_complete(const search *s)
{
    return s->moves_without_gain >= s->space.move_count;
}

/* The next new candidates, as they are if none before them is kept. `steps[i]` is how many moves
 * lie before each. */
static size_t plan_batch(search *s, candidate *batch, size_t *steps, size_t room)
{
    size_t count = 0;
    for (size_t i = 0; count < room && s->moves_without_gain + i < s->space.move_count; i++) {
        batch[count] = candidate_after(s, s->space.moves[(s->next_move + i) % s->space.move_count]);
        steps[count] = i;
        if (is_new(s, &batch[count], false))
            count++;
        else
            candidate_free(&batch[count]);
    }
    return count;
}

/* False when time has run out. What an earlier search measured takes none. */
static bool judge_batch(search *s, candidate *batch, const size_t *steps, size_t count,
                        double deadline)
{
    size_t first = s->next_move, without_gain = s->moves_without_gain;
    for (size_t i = 0; i < count; i++) {
        if (clp_os_is_interrupted() ||
            (clp_os_seconds() > deadline && !find_module(s->earlier, &batch[i]) &&
             clp_index_find(&s->seen, batch[i].identity.hex) == CLP_NOT_FOUND))
            return false;
        move m = s->space.moves[(first + steps[i]) % s->space.move_count];
        s->next_move = first + steps[i] + 1;
        s->moves_without_gain = without_gain + steps[i] + 1;
        if (judge(s, &batch[i], false)) {
            s->point[m.axis] = m.choice;
            s->moves_without_gain = 0;
            break;
        }
    }
    return true;
}

/* Nothing is compiled while a kernel is timed. */
void search_run(search *s, double deadline)
{
    size_t room = clp_os_cores();
    candidate *batch = clp_zalloc(room, sizeof *batch);
    size_t *steps = clp_zalloc(room, sizeof *steps);
    for (bool has_time = true; has_time && !search_is_complete(s) &&
                               (clp_os_seconds() < deadline ||
                                json_array_size(s->tried) < json_array_size(s->earlier));) {
        size_t count = plan_batch(s, batch, steps, room);
        if (!count)
            s->moves_without_gain = s->space.move_count;
        candidates_compile(s->e, s->subject, batch, count);
        has_time = judge_batch(s, batch, steps, count, deadline);
        for (size_t i = 0; i < count; i++)
            candidate_free(&batch[i]);
    }
    free(batch);
    free(steps);
}

void search_simplify(search *s, double deadline)
{
    candidate drivers = {.is_drivers = true};
    memcpy(drivers.local, s->leader->local, sizeof drivers.local);
    if (drivers.local[0] && clp_os_seconds() < deadline && compile_and_judge(s, drivers, true))
        return;
    for (size_t i = s->space.count; i-- > 0 && clp_os_seconds() < deadline;)
        if (s->space.axes[i].kind == AXIS_FACT && s->point[i] &&
            compile_and_judge(s, candidate_after(s, (move){.axis = i}), true))
            s->point[i] = 0;
}

double search_try_tolerance(search *s, candidate *rival, double *difference)
{
    size_t *point = clp_zalloc(s->space.count, sizeof *point);
    memcpy(point, s->point, s->space.count * sizeof *point);
    choose_all_facts(&s->space, point);
    candidate loose = space_candidate(&s->space, point);
    loose.is_loose = true;
    if (s->e->options->loose_maths)
        clp_list_add(&loose.flags, "-cl-fast-relaxed-math");
    candidates_compile(s->e, s->subject, &loose, 1);
    candidate *entrants[] = {&loose, rival};
    timings t;
    bool is_faster = loose.outcome == UNTRIED &&
                     !clp_equal(loose.identity.hex, rival->identity.hex) &&
                     trial_run(s->e, s->subject, (trial){entrants, 2, TRIAL_SECONDS, true}, &t) &&
                     timings_beats(&t, 0, 1);
    *difference = loose.difference;
    candidate_free(&loose);
    free(point);
    return is_faster ? timings_ratio(&t, 1, 0) : 1;
}

void search_free(search *s)
{
    space_free(&s->space);
    candidate_free(&s->plain);
    candidate_free(&s->best);
    clp_index_free(&s->seen);
    json_decref(s->tried);
    json_decref(s->earlier);
    free(s->point);
}
