/* One process that builds, checks and times a few candidates. */
#include "os/os.h"
#include "os/signals.h"
#include "source/build_options.h"
#include "tune/experiment.h"

#include <clpipe/clpipe.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_ROUNDS = 9, STATUS_WRONG = 4 };

/* A child's result is its first error, or with none, what its work gives. */
static clp_buf first_error;

static void keep_first_error(const char *text)
{
    if (!first_error.size)
        clp_buf_puts(&first_error, text);
}

static int run_work(void *given, void *shared, clp_buf *result)
{
    const child_work *work = given;
    message_on_error = keep_first_error;
    exit_status status = work->function(work->given, shared, result);
    if (status)
        *result = first_error;
    return (int)status;
}

static outcome outcome_of(const clp_child *child)
{
    if (clp_os_is_interrupted())
        return UNTRIED;
    if (child->state == CLP_CHILD_DONE)
        return child->code == STATUS_WRONG ? WRONG : child->code ? FAILED : RIGHT;
    return child->state == CLP_CHILD_TIMED_OUT ? TIMED_OUT
           : child->state == CLP_CHILD_EXITED  ? FAILED
                                               : CRASHED;
}

outcome trial_in_child(child_work work, clp_buf *error_text)
{
    clp_child child, *ended = NULL;
    clp_child_prepare();
    int error = clp_child_start(&(clp_child_request){.function = run_work,
                                                     .user = &work,
                                                     .shared_size = work.answer_size,
                                                     .time_limit = work.time_limit,
                                                     .discards_output = true,
                                                     .captures_errors = true},
                                &child);
    while ((!error || error == EINTR) && child.state == CLP_CHILD_RUNNING &&
           !clp_os_is_interrupted())
        error = clp_child_wait(&child, 1, &ended);
    if (error && error != EINTR)
        exit(fail(STATUS_INTERNAL, "cannot run a trial: %s", strerror(error)));
    outcome found = outcome_of(&child);
    clp_buf *sink = found == RIGHT ? work.bytes : error_text;
    if (sink && found != UNTRIED)
        clp_buf_add(sink, child.result.data, child.result.size);
    memcpy(work.answer, child.shared, work.answer_size);
    clp_child_free(&child);
    return found;
}

typedef struct {
    experiment *e;
    candidate *const *entrants;
    size_t count;
    double seconds;
} trial;

typedef struct {
    double build_seconds;
    timings timings;
} trial_result;

typedef struct {
    cl_kernel kernel;
    launch_range range;
} entrant;

/* A candidate's first build is timed, so only later ones may come from a cache. */
static exit_status build(const experiment *e, const device_session *s, const candidate *c,
                         entrant *out)
{
    clp_list all = {0};
    clp_buf text = {0};
    clpipe_options load = {.struct_size = sizeof load,
                           .data = c->bundle.data,
                           .size = c->bundle.size,
                           .cache_folder = e->folder.data,
                           .cache = c->outcome == UNTRIED || s->device->driver->most_kernels_to_save
                                        ? CLPIPE_CACHE_OFF
                                        : CLPIPE_CACHE_DEFAULT};
    if (c->is_reference) {
        clp_list_extend(&all, &e->options->build);
        clp_list_extend(&all, &c->flags);
        clp_options_format(&all, &text);
        load.path = e->path;
        load.build_options = text.data;
    }
    cl_program program = clpipe_load(s->context, &load, NULL, NULL);
    clp_list_free(&all);
    clp_buf_free(&text);
    if (!program)
        return fail(STATUS_BAD_INPUT, "%s", clpipe_last_error());
    cl_int error;
    size_t required[3] = {0};
    *out = (entrant){clCreateKernel(program, e->kernel, &error), e->range};
    if (!error)
        clGetKernelWorkGroupInfo(out->kernel, s->device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                 sizeof required, required, NULL);
    if (!e->range.local[0])
        memcpy(out->range.local, required[0] ? required : c->local, sizeof required);
    return check_cl(error, "clCreateKernel");
}

/* A float is held to its own size, or to the buffer's mean size where that is larger, since a value
 * near zero is often what is left of larger ones. */
static bool agrees(const argument *a, const char *expected, const char *got, double tolerance)
{
    const scalar_type *type = a->type.scalar;
    size_t count = a->size / type->size, slots = value_type_slots(a->type);
    double mean = 0;
    for (size_t i = 0; type->kind == 'f' && i < count; i++) {
        double value = fabs(scalar_to_double(type, expected + i * type->size));
        mean += isfinite(value) ? value / (double)count : 0;
    }
    for (size_t i = 0; i < count; i++, expected += type->size, got += type->size) {
        if (i % slots >= a->type.lanes || memcmp(expected, got, type->size) == 0)
            continue;
        double want = scalar_to_double(type, expected), have = scalar_to_double(type, got);
        if (type->kind != 'f' ||
            !((isnan(want) && isnan(have)) ||
              (isfinite(want) && fabs(have - want) <= tolerance * fmax(fabs(want), mean)))) {
            fail(STATUS_BAD_INPUT, "element %zu of '%s' is %.10g, not %.10g", i, a->text, have,
                 want);
            return false;
        }
    }
    return true;
}

/* Compares the outputs with `expected`, or fills that if it is empty. */
static exit_status check_outputs(const experiment *e, const launcher *l, clp_buf *expected)
{
    exit_status status = STATUS_DONE;
    for (size_t i = 0, at = 0; !status && i < e->arguments.count; i++) {
        const argument *a = &e->arguments.items[i];
        clp_buf got = {0};
        if (!argument_is_output(a) || (status = launcher_read(l, i, &got)))
            continue;
        if (at == expected->size)
            clp_buf_add(expected, got.data, a->size);
        else if (!agrees(a, expected->data + at, got.data, e->tolerance))
            status = (exit_status)STATUS_WRONG;
        at += a->size;
        clp_buf_free(&got);
    }
    return status;
}

/* The order turns, so that none always follows the same one. */
static exit_status take_turns(const trial *t, const launcher *l, const entrant *entrants,
                              timings *out)
{
    exit_status status = STATUS_DONE;
    for (double end = clp_os_seconds() + t->seconds;
         !status && out->rounds < MOST_ROUNDS &&
         (out->rounds < FEWEST_ROUNDS || clp_os_seconds() < end);
         out->rounds++)
        for (size_t turn = 0; !status && turn < t->count; turn++) {
            size_t i = (turn + out->rounds) % t->count;
            status = launcher_run(l, entrants[i].kernel, &entrants[i].range,
                                  &out->seconds[i][out->rounds]);
        }
    return status;
}

/* The first trial of all gives its outputs. Nothing is released, since the process ends here. */
static exit_status run_trial(const void *given, void *answer, clp_buf *outputs)
{
    const trial *t = given;
    trial_result *result = answer;
    clp_buf *expected = t->e->expected.size ? &t->e->expected : outputs;
    device_session session;
    launcher l;
    entrant entrants[MOST_ENTRANTS] = {0};
    exit_status status = session_open(t->e->options->device, &session);
    if (!status)
        status = launcher_open(&session, &t->e->arguments, &l);
    for (size_t i = 0; !status && i < t->count; i++) {
        const candidate *c = t->entrants[i];
        double start = clp_os_seconds(), kernel = 0;
        if (!(status = build(t->e, &session, c, &entrants[i])))
            status = launcher_run(&l, entrants[i].kernel, &entrants[i].range, &kernel);
        /* Some drivers finish building at the first launch, which a second one tells apart. */
        double first = clp_os_seconds();
        if (!status && i == 0)
            status = check_outputs(t->e, &l, expected);
        double again = clp_os_seconds();
        if (!status)
            status = launcher_run(&l, entrants[i].kernel, &entrants[i].range, &kernel);
        if (!status && i == 0) {
            result->build_seconds = fmax(first - start - (clp_os_seconds() - again), 1e-4);
            status = check_outputs(t->e, &l, expected);
        }
    }
    return status ? status : take_turns(t, &l, entrants, &result->timings);
}

bool trial_run(experiment *e, candidate *const *entrants, size_t count, double seconds, timings *t)
{
    trial_result result;
    candidate *c = entrants[0];
    outcome found =
        trial_in_child((child_work){.function = run_trial,
                                    .given = &(trial){e, entrants, count, seconds},
                                    .answer = &result,
                                    .answer_size = sizeof result,
                                    .bytes = &e->expected,
                                    .time_limit = e->time_limit * (double)count + seconds},
                       &c->note);
    if (c->outcome == UNTRIED)
        c->build_seconds = result.build_seconds;
    if (found != UNTRIED)
        c->outcome = found;
    *t = result.timings;
    return found == RIGHT;
}
