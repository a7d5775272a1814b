/* The answering side of a trial. Its state lasts until the process is killed. */
#include "tune/worker.h"

#include "devices/macros.h"
#include "launch/program.h"
#include "os/os.h"
#include "tune/bench.h"
#include "tune/fusing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { REFERENCE_RUNS = 4, CANDIDATE_RUNS = 2 };

static device_session session;
static bench current;
static clp_buf text; /* of the answer */

static void keep_first_error(const char *error)
{
    if (!text.size)
        clp_buf_puts(&text, error);
}

/* A line for each subject: the compiler's arguments for the macros that its program tests. */
static void describe_macros(const experiment *e)
{
    for (const subject *s = e->subjects; s < e->subjects + e->count; s++) {
        clp_list args = {0};
        driver_macros_add_args(e->options, &session, CLP_LIST_OF(s->work.path.data), &s->work.build,
                               &args);
        clp_buf line = {0};
        clp_join_words(&args, &line);
        clp_buf_printf(&text, "\n %s", clp_buf_str(&line));
        clp_buf_free(&line);
        clp_list_free(&args);
    }
}

static exit_status describe_device(const experiment *e, device_facts *facts)
{
    options o = *e->options;
    clp_list profile = {0};
    clp_buf title = {0};
    o.strict = true;
    exit_status status =
        session_open_recorded(o.device, clp_buf_str(&e->subjects[0].work.kernel.device), &session);
    if (status || (status = choose_for_device(&o, session.device, &facts->forms, &profile)))
        return status;
    clp_join_words(&profile, &text);
    clp_buf_putc(&text, ' '); /* no line may be empty */
    if (!e->device.forms)     /* or else an earlier worker has told */
        describe_macros(e);
    clp_device_title(session.device, &title);
    (void)snprintf(facts->title, sizeof facts->title, "%s", title.data);
    facts->is_gpu = session.device->is_gpu;
    facts->widens_uniform_calls = !facts->is_gpu && session.device->driver->widens_uniform_calls;
    /* Only the first worker's answer is used. */
    facts->fuses = e->is_exact && !e->device.forms && driver_fuses(&session);
    facts->digest = clp_device_digest(session.device);
    clGetDeviceInfo(session.device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof facts->largest_buffer,
                    &facts->largest_buffer, NULL);
    clGetDeviceInfo(session.device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t),
                    &facts->largest_group, NULL);
    clp_list_free(&profile);
    clp_buf_free(&title);
    return STATUS_DONE;
}

/* Some drivers finish building at the first launch, which a second one tells apart. */
static exit_status check(entrant *n, size_t runs, clp_buf *difference)
{
    exit_status status = STATUS_DONE;
    double first = 0, last = 0;
    for (size_t i = 0; !status && !difference->size && i < runs; i++) {
        double start = clp_os_seconds();
        status = bench_check(&current, n, difference);
        last = clp_os_seconds() - start;
        first = i ? first : last;
        if (!i && n->seconds >= LONG_LAUNCH)
            runs = (runs + 1) / 2;
    }
    n->build_seconds += fmax(first - last, 0);
    n->is_checked = true;
    return status;
}

/* The second run tells whether the driver's own results vary. */
static exit_status check_stirred(entrant *n, size_t runs, clp_buf *difference)
{
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && !difference->size && i < runs; i++)
        status = bench_check_stirred(&current, n, difference);
    n->is_stirred = true;
    return status;
}

static exit_status enter(const question_head *q, clp_span *records, size_t runs, entrant **n,
                         clp_buf *difference)
{
    clp_record parts[3];
    for (size_t i = 0; i < CLP_COUNT(parts); i++)
        clp_records_next(records, &parts[i]);
    candidate c;
    memcpy(&c, parts[0].value.data, sizeof c);
    c.flags = (clp_list){0};
    c.note = c.bundle = (clp_buf){0};
    clp_split_words(parts[1].value.data, &c.flags);
    clp_buf_add(&c.bundle, parts[2].value.data, parts[2].value.size);
    exit_status status = bench_enter(&current, &c, n);
    if (!status && !(*n)->is_checked)
        status = check(*n, c.outcome == UNTRIED ? runs : 1, difference);
    if (!status && q->stirs && !c.is_loose && !(*n)->is_stirred)
        status = check_stirred(*n, runs == REFERENCE_RUNS ? 2 : 1, difference);
    candidate_free(&c);
    return status;
}

/* The order turns, so that none always follows the same one. */
static exit_status take_turns(const question_head *q, entrant *const *entrants, size_t count,
                              timings *t)
{
    if (q->is_race && entrants[0]->seconds > fmax(1.5 * entrants[1]->seconds, LONG_LAUNCH)) {
        *t = (timings){1, {{entrants[0]->seconds}, {entrants[1]->seconds}}};
        return STATUS_DONE;
    }
    exit_status status = STATUS_DONE;
    for (double end = clp_os_seconds() + q->seconds;
         !status && !timings_are_enough(t, q->is_race, clp_os_seconds() < end); t->rounds++)
        for (size_t turn = 0; !status && turn < count; turn++) {
            size_t i = (turn + t->rounds) % count;
            status = bench_time(&current, entrants[i]);
            t->seconds[i][t->rounds] = entrants[i]->seconds;
        }
    return status;
}

static exit_status choose_subject(experiment *e, const question_head *q, const char *signatures)
{
    workload *work = &e->subjects[q->subject].work;
    if (current.work == work)
        return STATUS_DONE;
    bench_close(&current);
    exit_status status = bench_open(e, &session, work, signatures, &current);
    if (status)
        bench_close(&current);
    return status;
}

static outcome run_trial(experiment *e, clp_span question, answer_head *answer)
{
    clp_span records;
    clp_record head, kernels;
    question_head q;
    clp_buf difference = {0};
    entrant *reference, *entrants[MOST_ENTRANTS];
    size_t count = 0;
    clp_records_open(question, QUESTION, &records, &text);
    clp_records_next(&records, &head);
    clp_records_next(&records, &kernels);
    memcpy(&q, head.value.data, sizeof q);
    exit_status status = choose_subject(e, &q, kernels.value.data);
    if (!status)
        status = enter(&q, &records, REFERENCE_RUNS, &reference, &difference);
    answer->varies = !status && reference->deviation.has_other_bits;
    while (!status && !difference.size && records.size)
        status = enter(&q, &records, CANDIDATE_RUNS, &entrants[count++], &difference);
    if (!status && !difference.size && count) {
        answer->build_seconds = entrants[0]->build_seconds;
        answer->deviation = entrants[0]->deviation;
        answer->seconds = entrants[0]->seconds;
        status = count > 1 ? take_turns(&q, entrants, count, &answer->timings) : STATUS_DONE;
    }
    answer->is_sound = !difference.size && !current.is_running;
    outcome found = difference.size ? WRONG : status ? FAILED : RIGHT;
    clp_buf_puts(&text, clp_buf_str(&difference));
    clp_buf_free(&difference);
    return found;
}

void worker_answer(void *user, clp_span question, clp_buf *answer)
{
    answer_head head = {0};
    message_on_error = keep_first_error;
    clp_buf_truncate(&text, 0);
    if (question.size)
        head.outcome = run_trial(user, question, &head);
    else
        head.outcome = describe_device(user, &head.device) ? FAILED : RIGHT;
    clp_buf_add(answer, &head, sizeof head);
    clp_buf_puts(answer, clp_buf_str(&text));
}
