/* One process that builds, checks and times a few candidates. */
#include "os/os.h"
#include "source/build_options.h"
#include "tune/experiment.h"

#include <clpipe/clpipe.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FEWEST_ROUNDS = 9, STATUS_WRONG = 4 };

static volatile sig_atomic_t is_interrupted;

static void interrupt(int signal)
{
    is_interrupted = signal;
}

void trial_catch_interrupt(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt}, NULL);
}

bool trial_is_interrupted(void)
{
    return is_interrupted;
}

/* The parent keeps the time, since a driver may take over the child's signals. */
static outcome wait_for(pid_t child, double limit)
{
    int status = 0;
    for (double end = clp_os_seconds() + limit; waitpid(child, &status, WNOHANG) == 0; usleep(5000))
        if (is_interrupted || clp_os_seconds() > end) {
            kill(child, SIGKILL);
            waitpid(child, &status, 0);
            return is_interrupted ? UNTRIED : TIMED_OUT;
        }
    if (is_interrupted || !WIFEXITED(status))
        return is_interrupted ? UNTRIED : CRASHED;
    return WEXITSTATUS(status) == STATUS_WRONG ? WRONG : WEXITSTATUS(status) ? FAILED : RIGHT;
}

outcome trial_in_child(exit_status (*work)(const void *given, void *shared), const void *given,
                       void *shared, size_t size, double limit, clp_buf *message)
{
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int messages = memfd_create("messages", 0);
    (void)signal(SIGCHLD, SIG_DFL);
    pid_t child = room == MAP_FAILED || messages < 0 ? -1 : fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(messages, STDERR_FILENO);
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        _exit((int)work(given, room));
    }
    if (child < 0)
        exit(fail(STATUS_INTERNAL, "cannot start a process: %s", strerror(errno)));
    outcome result = wait_for(child, limit);
    clp_buf text = {0};
    if (lseek(messages, 0, SEEK_SET) == 0)
        clp_os_read_fd(messages, CLP_MAX_FILE_SIZE, &text);
    const char *own = strstr(clp_buf_str(&text), "clpipe: error: ");
    if (own && result != RIGHT)
        clp_buf_add(message, own + strlen("clpipe: error: "),
                    strlen(own) - strlen("clpipe: error: ") - 1);
    memcpy(shared, room, size);
    munmap(room, size);
    close(messages);
    clp_buf_free(&text);
    return result;
}

typedef struct {
    const experiment *e;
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
                           .cache = c->outcome == UNTRIED || clp_equal(s->device->driver, "pocl")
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

static exit_status check_outputs(const experiment *e, const launcher *l, bool is_first_of_all)
{
    char *expected = e->expected;
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < e->arguments.count; i++) {
        const argument *a = &e->arguments.items[i];
        clp_buf got = {0};
        if (!argument_is_output(a) || (status = launcher_read(l, i, &got)))
            continue;
        if (is_first_of_all)
            memcpy(expected, got.data, a->size);
        else if (!agrees(a, expected, got.data, e->tolerance))
            status = (exit_status)STATUS_WRONG;
        expected += a->size;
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

/* Nothing is released, since the process ends here. */
static exit_status work(const void *given, void *shared)
{
    const trial *t = given;
    trial_result *result = shared;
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
            status = check_outputs(t->e, &l, c->is_reference && c->outcome == UNTRIED);
        double again = clp_os_seconds();
        if (!status)
            status = launcher_run(&l, entrants[i].kernel, &entrants[i].range, &kernel);
        if (!status && i == 0) {
            result->build_seconds = fmax(first - start - (clp_os_seconds() - again), 1e-4);
            status = check_outputs(t->e, &l, false);
        }
    }
    return status ? status : take_turns(t, &l, entrants, &result->timings);
}

bool trial_run(const experiment *e, candidate *const *entrants, size_t count, double seconds,
               timings *t)
{
    trial_result result;
    candidate *c = entrants[0];
    outcome found =
        trial_in_child(work, &(trial){e, entrants, count, seconds}, &result, sizeof result,
                       e->time_limit * (double)count + seconds, &c->note);
    if (c->outcome == UNTRIED)
        c->build_seconds = result.build_seconds;
    if (found != UNTRIED)
        c->outcome = found;
    *t = result.timings;
    return found == RIGHT;
}
