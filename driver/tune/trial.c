/* The asking side of a trial. */
#include "os/os.h"
#include "os/signals.h"
#include "tune/worker.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void worker_stop(experiment *e)
{
    clp_child_free(&e->worker);
}

/* The outcome is UNTRIED when Ctrl-C came first. */
static void ask(experiment *e, clp_span question, double time_limit, answer_head *head,
                clp_buf *text)
{
    clp_buf answer = {0};
    int error = clp_child_ask(&e->worker, question, time_limit, &answer);
    clp_child_state state = e->worker.state;
    *head = (answer_head){.outcome = error || clp_os_is_interrupted() ? UNTRIED
                                     : state == CLP_CHILD_TIMED_OUT   ? TIMED_OUT
                                     : state == CLP_CHILD_SIGNALLED   ? CRASHED
                                                                      : FAILED};
    if (head->outcome != UNTRIED && state == CLP_CHILD_RUNNING) {
        memcpy(head, answer.data, sizeof *head);
        clp_buf_puts(text, answer.data + sizeof *head);
    }
    if (head->outcome == CRASHED)
        clp_buf_puts(text, clp_child_signal_name(e->worker.code));
    /* A wrong kernel may have written anywhere, and a failure may leave the driver unusable. */
    if (head->outcome != RIGHT && !(state == CLP_CHILD_RUNNING && head->is_sound))
        worker_stop(e);
    clp_buf_free(&answer);
}

static void take_profiles(experiment *e, const char *text)
{
    clp_list lines = {0};
    clp_list_split(&lines, text, "\n");
    for (size_t i = 0; i < e->count; i++) {
        clp_split_words(lines.items[0], &e->subjects[i].profile);
        clp_split_words(lines.items[i + 1], &e->subjects[i].profile);
    }
    clp_list_free(&lines);
}

bool worker_start(experiment *e, clp_buf *why)
{
    if (e->worker.state == CLP_CHILD_RUNNING)
        return true;
    double start = clp_os_seconds();
    clp_child_prepare();
    int error = clp_child_start(
        &(clp_child_request){
            .answer = worker_answer, .user = e, .discards_output = true, .captures_errors = true},
        &e->worker);
    if (error)
        return clp_fail(why, "cannot start a process for the trials: %s", strerror(error));
    answer_head head;
    clp_buf text = {0};
    ask(e, clp_span_of(""), e->time_limit, &head, &text);
    if (head.outcome == RIGHT && !e->device.forms) {
        e->device = head.device;
        take_profiles(e, clp_buf_str(&text));
    } else if (head.outcome != RIGHT) {
        clp_buf_puts(why, text.size ? text.data : "the driver does not start");
    }
    e->start_seconds = clp_os_seconds() - start;
    clp_buf_free(&text);
    return head.outcome == RIGHT;
}

static void add_entrant(const candidate *c, clp_buf *question)
{
    clp_buf flags = {0};
    clp_join_words(&c->flags, &flags);
    clp_records_add(question, "entrant", (clp_span){(const char *)c, sizeof *c});
    clp_records_add(question, "flags", clp_buf_span(&flags));
    clp_records_add(question, "bundle", clp_buf_span(&c->bundle));
    clp_buf_free(&flags);
}

bool trial_run(experiment *e, subject *s, trial request, timings *t)
{
    candidate *c = request.entrants[0];
    question_head asked = {(size_t)(s - e->subjects), request.seconds, request.is_race,
                           s->is_stirred};
    answer_head head = {.outcome = clp_os_is_interrupted() ? UNTRIED : FAILED};
    clp_buf question = {0};
    clp_records_begin(&question, QUESTION);
    clp_records_add(&question, "trial", (clp_span){(const char *)&asked, sizeof asked});
    clp_records_add(&question, "kernels", clp_buf_span(&s->signature_text));
    add_entrant(&s->reference, &question);
    for (size_t i = 0; i < request.count; i++)
        add_entrant(request.entrants[i], &question);
    clp_records_end(&question);
    if (!clp_os_is_interrupted() && worker_start(e, &c->note))
        ask(e, clp_buf_span(&question), s->time_limit * (double)request.count + request.seconds,
            &head, &c->note);
    clp_buf_free(&question);
    if (c->outcome == UNTRIED && head.outcome == RIGHT) {
        c->build_seconds = head.build_seconds;
        c->seconds = head.seconds;
    }
    bool is_inexact =
        head.outcome == RIGHT && e->is_exact && c != &s->reference && head.deviation.has_other_bits;
    if (!clp_os_is_interrupted())
        c->outcome = is_inexact ? INEXACT : head.outcome;
    c->difference = fmax(c->difference, head.deviation.largest);
    s->varies |= head.varies;
    *t = head.timings;
    return head.outcome == RIGHT;
}
