#include "tune/trials/runner.h"

#include "devices/macros.h"
#include "launch/device_forms.h"
#include "os/os.h"
#include "tune/trials/bench.h"
#include "tune/trials/fusing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* How often results are checked before they are believed. The reference's first run sets the right
 * results, and its later ones tell whether they vary. */
typedef struct {
    size_t recorded, stirred;
} check_runs;
static const check_runs REFERENCE_RUNS = {4, 2}, CANDIDATE_RUNS = {2, 1};
/* A long launch that is this much slower than its rival's has lost a race without timing. */
#define HOPELESS_FACTOR 1.5
/* A launch of so many seconds needs no warm-up, so the time of its check serves as a round's. */
#define VERY_LONG_LAUNCH 1.0
/* The benches of other subjects stay open while they have no more bytes than this together. */
enum { MOST_IDLE_BYTES = 512 << 20 };

/* These last from one question to the next. */
static device_session session;
static answer_head greeting; /* the answer about the device */
static bench *benches;       /* one for each subject */
static bench *current;       /* that of the last trial */
static clp_buf answer_text;

static void keep_first_error(const char *error)
{
    if (!answer_text.size)
        clp_buf_puts(&answer_text, error);
}

/* Each line has a space, since the reader would skip an empty one. */
static void put_line(const clp_list *args)
{
    clp_join_words(args, &answer_text);
    clp_buf_puts(&answer_text, " \n");
}

/* A line for each subject: the compiler's arguments for the macros that its program tests. */
static void describe_macros(const experiment *e)
{
    for (size_t i = 0; i < e->count; i++) {
        const workload *w = &e->subjects[i].work;
        clp_list args = {0};
        driver_macros_add_args(&e->options->code, &session, CLP_LIST_OF(w->path.data), &w->build,
                               &args);
        put_line(&args);
        clp_list_free(&args);
    }
}

static void query_traits(const clp_device *device, device_traits *traits)
{
    clp_buf title = {0};
    clp_device_title(device, &title);
    (void)snprintf(traits->title, sizeof traits->title, "%s", title.data);
    clp_buf_free(&title);
    traits->digest = clp_device_digest(device);
    traits->index = (size_t)(device - session.all.items);
    traits->is_gpu = device->is_gpu;
    traits->widens_uniform_calls = !device->is_gpu && device->driver->widens_uniform_calls;
    clp_cl->clGetDeviceInfo(device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof traits->largest_buffer,
                            &traits->largest_buffer, NULL);
    clp_cl->clGetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof traits->largest_group,
                            &traits->largest_group, NULL);
    clp_cl->clGetDeviceInfo(device->id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof traits->compute_units,
                            &traits->compute_units, NULL);
}

static exit_status open_device(const experiment *e, device_traits *traits, clp_list *profile)
{
    code_options code = e->options->code;
    code.job.strict = true; /* a device that takes only source leaves nothing to measure */
    const char *recorded_on = e->count ? clp_buf_str(&e->subjects[0].work.kernel.device) : "";
    exit_status status = session_open_recorded(code.target.device, recorded_on, &session);
    if (!status)
        status = choose_for_device(&code, session.device, &traits->forms, profile);
    if (!status)
        query_traits(session.device, traits);
    return status;
}

/* Some drivers finish building at the first launch. What that takes beyond the last one is added to
 * the build's time. */
static exit_status check_recorded(built_candidate *built, size_t runs, clp_buf *difference)
{
    exit_status status = STATUS_DONE;
    double first = 0, last = 0;
    for (size_t run = 0; !status && !difference->size && run < runs; run++) {
        double start = clp_os_seconds();
        status = bench_check(current, built, difference);
        last = clp_os_seconds() - start;
        if (run == 0)
            first = last;
        if (run == 0 && built->seconds >= LONG_LAUNCH)
            runs = (runs + 1) / 2;
    }
    built->build_seconds += fmax(first - last, 0);
    built->check_seconds = last;
    built->has_unused_time = true;
    built->is_checked = true;
    return status;
}

static exit_status check_stirred(built_candidate *built, size_t runs, clp_buf *difference)
{
    exit_status status = STATUS_DONE;
    if (built->seconds >= VERY_LONG_LAUNCH)
        runs = 1;
    for (size_t run = 0; !status && !difference->size && run < runs; run++)
        status = bench_check_stirred(current, built, difference);
    built->is_checked_stirred = true;
    return status;
}

static clp_span next_value(clp_span *records)
{
    clp_record record;
    bool has_record = clp_records_next(records, &record);
    CLP_ASSERT(has_record);
    return record.value;
}

static candidate read_candidate(clp_span *records)
{
    candidate_head head;
    memcpy(&head, next_value(records).data, sizeof head);
    candidate c = {.identity = head.identity,
                   .change = head.change,
                   .outcome = head.outcome,
                   .is_drivers = head.is_drivers};
    clp_split_words(next_value(records).data, &c.pipeline);
    clp_span bundle = next_value(records);
    clp_buf_add(&c.bundle, bundle.data, bundle.size);
    return c;
}

/* Builds and checks the question's next candidate, as far as this runner has not done so before. */
static exit_status prepare_next(const question_head *q, clp_span *records, check_runs runs,
                                built_candidate **built, clp_buf *difference)
{
    candidate c = read_candidate(records);
    /* One run is enough for what an earlier runner has found right. */
    size_t recorded_runs = c.outcome == UNTRIED ? runs.recorded : 1;
    exit_status status = bench_build(current, &c, built);
    if (!status && !(*built)->is_checked)
        status = check_recorded(*built, recorded_runs, difference);
    if (!status && q->stirs && !(*built)->is_checked_stirred)
        status = check_stirred(*built, runs.stirred, difference);
    candidate_free(&c);
    return status;
}

static exit_status time_once(built_candidate *built)
{
    bool has_time = built->has_unused_time && built->seconds >= VERY_LONG_LAUNCH;
    built->has_unused_time = false;
    return has_time ? STATUS_DONE : bench_time(current, built);
}

/* Each round starts with another candidate, so that none always follows the same one. */
static exit_status time_in_turns(const question_head *q, built_candidate *const *built,
                                 size_t count, timings *t)
{
    if (q->is_race && built[0]->seconds > fmax(HOPELESS_FACTOR * built[1]->seconds, LONG_LAUNCH)) {
        *t = (timings){.rounds = 1, .seconds = {{built[0]->seconds}, {built[1]->seconds}}};
        return STATUS_DONE;
    }
    exit_status status = STATUS_DONE;
    double end = clp_os_seconds() + q->seconds;
    while (!status && !timings_are_enough(t, q->is_race, clp_os_seconds() < end)) {
        for (size_t turn = 0; !status && turn < count; turn++) {
            size_t i = (turn + t->rounds) % count;
            status = time_once(built[i]);
            t->seconds[i][t->rounds] = built[i]->seconds;
        }
        t->rounds++;
    }
    return status;
}

/* The device must have room for the next subject, so large benches do not stay open. */
static void make_room(const experiment *e)
{
    size_t idle_bytes = 0;
    for (size_t i = 0; i < e->count; i++) {
        size_t size = bench_size(&benches[i]);
        if (idle_bytes + size > MOST_IDLE_BYTES ||
            idle_bytes + size > greeting.device.largest_buffer / 2)
            bench_close(&benches[i]);
        else
            idle_bytes += size;
    }
}

static exit_status turn_to_subject(experiment *e, size_t index, const char *signatures)
{
    current = &benches[index];
    if (current->work)
        return STATUS_DONE;
    make_room(e);
    exit_status status = bench_open(e, &session, &e->subjects[index].work, signatures, current);
    if (status)
        bench_close(current);
    return status;
}

/* Stops at the first failure, or at the first wrong result, which it describes in `difference`. */
static exit_status hold_trial(experiment *e, clp_span records, answer_head *answer,
                              clp_buf *difference)
{
    question_head q;
    memcpy(&q, next_value(&records).data, sizeof q);
    built_candidate *reference, *built[MOST_COMPARED];
    exit_status status = turn_to_subject(e, q.subject, next_value(&records).data);
    if (!status)
        status = prepare_next(&q, &records, REFERENCE_RUNS, &reference, difference);
    if (!status) {
        answer->varies = reference->deviation.has_other_bits;
        answer->setup_seconds =
            current->open_seconds + reference->build_seconds + reference->check_seconds;
    }
    size_t count = 0;
    for (; !status && !difference->size && records.size; count++)
        status = prepare_next(&q, &records, CANDIDATE_RUNS, &built[count], difference);
    if (status || difference->size || count == 0)
        return status;
    answer->build_seconds = built[0]->build_seconds;
    answer->deviation = built[0]->deviation;
    answer->seconds = built[0]->seconds;
    return count > 1 ? time_in_turns(&q, built, count, &answer->timings) : STATUS_DONE;
}

static void answer_trial(experiment *e, clp_span question, answer_head *answer)
{
    clp_span records;
    clp_buf difference = {0};
    clp_records_open(question, QUESTION, &records, &answer_text);
    exit_status status = hold_trial(e, records, answer, &difference);
    if (difference.size)
        answer->outcome = WRONG;
    else
        answer->outcome = status ? FAILED : RIGHT;
    answer->is_sound = !difference.size && !current->is_running;
    clp_buf_puts(&answer_text, clp_buf_str(&difference));
    clp_buf_free(&difference);
}

static void begin(const experiment *e, bool is_first)
{
    clp_list profile = {0};
    message_on_error = keep_first_error;
    benches = clp_zalloc(e->count, sizeof *benches);
    greeting.outcome = open_device(e, &greeting.device, &profile) ? FAILED : RIGHT;
    if (greeting.outcome == RIGHT && is_first) {
        put_line(&profile);
        describe_macros(e);
        greeting.device.fuses = e->is_exact && driver_fuses(&session);
    }
    clp_list_free(&profile);
}

void runner_begin(void *user)
{
    begin(user, false);
}

void runner_begin_first(void *user)
{
    begin(user, true);
}

void runner_answer(void *user, clp_span question, clp_buf *answer)
{
    answer_head head = {0};
    if (question.size)
        answer_trial(user, question, &head);
    else
        head = greeting;
    clp_buf_add(answer, &head, sizeof head);
    clp_buf_puts(answer, clp_buf_str(&answer_text));
    clp_buf_truncate(&answer_text, 0);
}
