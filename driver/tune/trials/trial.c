#include "tune/trials/trial.h"

#include "os/os.h"
#include "os/signals.h"
#include "tune/trials/runner.h"

#include <math.h>
#include <string.h>

void runner_stop(experiment *e)
{
    clp_child_free(&e->runner);
}

static outcome outcome_of_silence(clp_child_state state)
{
    if (state == CLP_CHILD_TIMED_OUT)
        return TIMED_OUT;
    return state == CLP_CHILD_SIGNALLED ? CRASHED : FAILED;
}

/* Appends the answer's text. If the runner ends or hangs instead, the outcome says so. The outcome
 * is UNTRIED when Ctrl-C came first. */
static void ask(experiment *e, clp_span question, double time_limit, answer_head *head,
                clp_buf *text)
{
    clp_buf answer = {0};
    int error = clp_child_ask(&e->runner, question, time_limit, &answer);
    if (error || clp_os_is_interrupted()) {
        *head = (answer_head){.outcome = UNTRIED};
    } else if (e->runner.state != CLP_CHILD_RUNNING) {
        *head = (answer_head){.outcome = outcome_of_silence(e->runner.state)};
    } else {
        CLP_ASSERT(answer.size >= sizeof *head);
        memcpy(head, answer.data, sizeof *head);
        clp_buf_puts(text, answer.data + sizeof *head);
    }
    if (head->outcome == CRASHED)
        clp_buf_puts(text, clp_child_signal_name(e->runner.code));
    /* A wrong kernel may have written anywhere, and a failure may leave the driver unusable. */
    if (head->outcome != RIGHT && !head->is_sound)
        runner_stop(e);
    clp_buf_free(&answer);
}

/* `text` has a line for the device, and then one for each subject. */
static void take_profiles(experiment *e, const char *text)
{
    clp_list lines = {0};
    clp_list_split(&lines, text, "\n");
    CLP_ASSERT(lines.count > e->count);
    for (size_t i = 0; i < e->count; i++) {
        clp_split_words(lines.items[0], &e->subjects[i].profile);
        clp_split_words(lines.items[i + 1], &e->subjects[i].profile);
    }
    clp_list_free(&lines);
}

static int fork_runner(experiment *e, void (*begin)(void *), clp_child *child)
{
    clp_child_request request = {.begin = begin,
                                 .answer = runner_answer,
                                 .user = e,
                                 .discards_output = true,
                                 .captures_errors = true};
    clp_child_prepare();
    return clp_child_fork(&request, child);
}

/* Waits until a new runner has opened the device. False, with `why`, if it could not. */
static bool greet_runner(experiment *e, clp_buf *why)
{
    answer_head head;
    clp_buf text = {0};
    ask(e, clp_span_of(""), e->time_limit, &head, &text);
    if (head.outcome != RIGHT) {
        clp_buf_puts(why, text.size ? text.data : "the driver does not start");
    } else if (!e->device.forms) {
        e->device = head.device;
        take_profiles(e, clp_buf_str(&text));
    }
    clp_buf_free(&text);
    return head.outcome == RIGHT;
}

/* A spare may have failed where a new runner would not, as on a device that serves one process. */
static bool take_spare(experiment *e)
{
    clp_buf ignored = {0};
    bool has_runner = false;
    while (!has_runner && e->spare_count) {
        e->spare_count--;
        e->runner = e->spares[e->spare_count];
        has_runner = greet_runner(e, &ignored);
    }
    clp_buf_free(&ignored);
    return has_runner;
}

bool runner_start(experiment *e, clp_buf *why)
{
    if (e->runner.state == CLP_CHILD_RUNNING || take_spare(e))
        return true;
    double start = clp_os_seconds();
    int error = fork_runner(e, e->device.forms ? runner_begin : runner_begin_first, &e->runner);
    if (error)
        return clp_fail(why, "cannot start a process for the trials: %s", strerror(error));
    if (e->is_for_search)
        runner_add_spares(e);
    bool has_started = greet_runner(e, why);
    e->start_seconds = clp_os_seconds() - start;
    return has_started;
}

void runner_add_spares(experiment *e)
{
    while (e->spare_count < CONFIRMATIONS &&
           fork_runner(e, runner_begin, &e->spares[e->spare_count]) == 0)
        e->spare_count++;
}

/* Those that are missing start together. */
double runner_spares_delay(const experiment *e)
{
    return e->spare_count < CONFIRMATIONS ? e->start_seconds : 0;
}

static void add_candidate(const candidate *c, clp_buf *question)
{
    candidate_head head = {.identity = c->identity,
                           .change = c->change,
                           .outcome = c->outcome,
                           .is_drivers = c->is_drivers};
    clp_buf pipeline = {0};
    clp_join_words(&c->pipeline, &pipeline);
    clp_records_add(question, "head", (clp_span){(const char *)&head, sizeof head});
    clp_records_add(question, "pipeline", clp_buf_span(&pipeline));
    clp_records_add(question, "bundle", clp_buf_span(&c->bundle));
    clp_buf_free(&pipeline);
}

static void write_question(const experiment *e, const subject *s, trial request, clp_buf *question)
{
    /* The stirred launch is for the reference's own check, and for an exact candidate's first
     * trial. */
    const candidate *first = request.candidates[0];
    bool is_new = first == &s->reference || (first->outcome == UNTRIED && !first->is_loose);
    question_head head = {.subject = (size_t)(s - e->subjects),
                          .seconds = request.seconds,
                          .is_race = request.is_race,
                          .stirs = s->is_stirred && is_new};
    CLP_ASSERT(head.subject < e->count);
    clp_records_begin(question, QUESTION);
    clp_records_add(question, "trial", (clp_span){(const char *)&head, sizeof head});
    clp_records_add(question, "kernels", clp_buf_span(&s->signature_text));
    add_candidate(&s->reference, question);
    for (size_t i = 0; i < request.count; i++)
        add_candidate(request.candidates[i], question);
    clp_records_end(question);
}

static void take_answer(const experiment *e, subject *s, const answer_head *answer, candidate *c)
{
    bool is_right = answer->outcome == RIGHT;
    /* Only a candidate's first build counts, since later ones may come from a cache. */
    if (is_right && c->outcome == UNTRIED) {
        c->build_seconds = answer->build_seconds;
        c->seconds = answer->seconds;
    }
    bool must_be_exact = e->is_exact && c != &s->reference;
    bool is_inexact = is_right && must_be_exact && answer->deviation.has_other_bits;
    if (!clp_os_is_interrupted())
        c->outcome = is_inexact ? INEXACT : answer->outcome;
    c->difference = fmax(c->difference, answer->deviation.largest);
    if (is_right && c == &s->reference)
        s->setup_seconds = answer->setup_seconds;
    if (answer->varies)
        s->varies = true;
}

bool trial_run(experiment *e, subject *s, trial request, timings *t)
{
    CLP_ASSERT(request.count >= 1 && request.count <= MOST_COMPARED);
    candidate *first = request.candidates[0];
    answer_head answer = {.outcome = FAILED};
    if (!clp_os_is_interrupted() && runner_start(e, &first->note)) {
        clp_buf question = {0};
        write_question(e, s, request, &question);
        double time_limit = s->time_limit * (double)request.count + request.seconds;
        ask(e, clp_buf_span(&question), time_limit, &answer, &first->note);
        clp_buf_free(&question);
    }
    take_answer(e, s, &answer, first);
    *t = answer.timings;
    return answer.outcome == RIGHT;
}

bool trial_check(experiment *e, subject *s, candidate *c)
{
    timings unused;
    return trial_run(e, s, (trial){.candidates = &c, .count = 1}, &unused);
}

void trial_take_times(const timings *t, size_t index, candidate *c)
{
    timing_summary summary = timings_summarise(t, index);
    c->seconds = summary.median;
    c->spread = summary.spread;
}
