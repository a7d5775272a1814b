/* Forks a process for each job. The parent has LLVM loaded already, so a job starts at once, and
 * whatever befalls it, the parent is there to say what happened. */
#include "cc/job.h"
#include "os/os.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Clang recurses over expressions. The kernel leaves 128 MiB free below the stack. */
enum { STACK_SIZE = 100 << 20 };

typedef struct {
    job *job; /* NULL when idle */
    pid_t pid;
    int messages; /* its standard error, held back so that jobs do not mix theirs */
    job_progress *progress;
    clp_buf first_messages; /* of the try before the fallback */
} worker;

static job_progress *own_progress;

static void out_of_memory(void)
{
    own_progress->out_of_memory = true;
    _exit(STATUS_BAD_INPUT);
}

static void set_limit(int resource, uint64_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value <= limit.rlim_max) {
        limit.rlim_cur = value;
        setrlimit(resource, &limit);
    }
}

static _Noreturn void work(worker *w)
{
    const options *o = w->job->options;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(w->messages, STDERR_FILENO);
    own_progress = w->job->progress = w->progress;
    clp_on_out_of_memory = out_of_memory;
    seam_on_out_of_memory(out_of_memory);
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_STACK, STACK_SIZE);
    if (o->memory_limit)
        set_limit(RLIMIT_DATA, o->memory_limit);
    (void)signal(SIGALRM, SIG_DFL);
    alarm((unsigned)o->time_limit);
    exit_status status = job_run(w->job);
    seam_flush();
    w->progress->finished = true;
    _exit((int)status);
}

static exit_status start(worker *w, job *j)
{
    *w->progress = (job_progress){0};
    w->job = j;
    w->messages = memfd_create("messages", MFD_CLOEXEC);
    w->pid = w->messages < 0 ? -1 : fork();
    if (w->pid == 0)
        work(w);
    if (w->pid > 0)
        return STATUS_DONE;
    w->job = NULL;
    return fail(STATUS_INTERNAL, "cannot start a job: %s", strerror(errno));
}

static const char *advice_for(const char *stage)
{
    return clp_has_word("optimise legalise emit", stage)
               ? "limit the growth with --unroll-threshold or --inline-threshold, or raise"
               : "look for a macro or an #include that never ends, or raise";
}

/* Says why a job ended that did not end itself, and gives the status for that. */
static exit_status explain(const worker *w, int wait_status, clp_buf *out)
{
    const job_progress *p = w->progress;
    const options *o = w->job->options;
    int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    clp_buf_printf(out, "clpipe: error: %s: ", w->job->inputs[0]);
    if (signal == SIGPIPE)
        clp_buf_puts(out, "nobody reads the output\n");
    else if (signal == SIGALRM)
        clp_buf_printf(out,
                       "the %s stage passed the time limit of %" PRIu64 " s; %s --time-limit\n",
                       p->stage, o->time_limit, advice_for(p->stage));
    else if (p->input_can_crash)
        clp_buf_puts(out, "the input is damaged, or uses what this LLVM cannot read\n");
    else if (p->out_of_memory)
        clp_buf_printf(
            out, "the %s stage passed the memory limit of %" PRIu64 " MiB; %s --memory-limit\n",
            p->stage, o->memory_limit >> 20, advice_for(p->stage));
    else {
        clp_buf_printf(out, "internal failure in the %s stage: %s\n", p->stage,
                       signal ? strsignal(signal) : "a library ended the process");
        return STATUS_INTERNAL;
    }
    return STATUS_BAD_INPUT;
}

/* Reports on an ended job, or starts it again with a milder pipeline. */
static exit_status finish(worker *w, int wait_status)
{
    job *j = w->job;
    clp_buf messages = {0};
    if (lseek(w->messages, 0, SEEK_SET) == 0)
        clp_os_read_fd(w->messages, CLP_MAX_FILE_SIZE, &messages);
    close(w->messages);
    exit_status status = w->progress->finished ? (exit_status)WEXITSTATUS(wait_status)
                                               : explain(w, wait_status, &messages);
    if (status == STATUS_INTERNAL && w->progress->may_fall_back && !j->options->strict &&
        !j->is_fallback) {
        j->is_fallback = true;
        w->first_messages = messages;
        return start(w, j);
    }
    if (j->is_fallback && !status) {
        const char *cause = strstr(clp_buf_str(&w->first_messages), "clpipe: error: ");
        warn("%s: compiled at -O0 instead, because the optimised code met a bug in clpipe, which "
             "--strict makes an error: %.*s",
             j->inputs[0], cause ? (int)strcspn(cause + 15, "\n") : 0, cause ? cause + 15 : "");
    }
    clp_os_write_fd(STDERR_FILENO, clp_buf_span(&messages));
    if (status == STATUS_INTERNAL)
        save_reproducer(j);
    clp_buf_free(&messages);
    clp_buf_free(&w->first_messages);
    w->job = NULL;
    return status;
}

static size_t worker_count(const options *o, size_t jobs)
{
    cpu_set_t cores;
    size_t count = o->jobs;
    if (o->jobs == UNSET || !o->jobs)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
    return count < jobs ? count : jobs;
}

typedef struct {
    worker *workers;
    size_t size, total, started, ended, failed;
    bool shows_progress;
    exit_status worst;
} pool;

static void account(pool *p, const worker *w, exit_status status)
{
    p->worst = status > p->worst ? status : p->worst;
    p->failed += status != STATUS_DONE;
    p->ended += !w->job;
}

static void wait_for_one(pool *p)
{
    if (p->shows_progress)
        say("[%zu/%zu] compiling", p->ended, p->total);
    int wait_status;
    pid_t pid = wait(&wait_status);
    if (p->shows_progress)
        say("\r\033[K");
    for (worker *w = p->workers; w < p->workers + p->size; w++)
        if (w->job && w->pid == pid)
            account(p, w, finish(w, wait_status));
}

exit_status run_jobs(job *jobs, size_t count)
{
    pool p = {.size = worker_count(jobs->options, count),
              .total = count,
              .shows_progress = count > 1 && isatty(STDERR_FILENO)};
    job_progress *shared = mmap(NULL, p.size * sizeof *shared, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return fail(STATUS_INTERNAL, "cannot start a job: %s", strerror(errno));
    (void)signal(SIGCHLD, SIG_DFL); /* a caller that ignores it would hide how jobs end */
    compile_source_prepare();
    p.workers = clp_zalloc(p.size, sizeof *p.workers);
    while (p.ended < count) {
        for (size_t i = 0; i < p.size && p.started < count; i++) {
            p.workers[i].progress = &shared[i];
            if (!p.workers[i].job)
                account(&p, &p.workers[i], start(&p.workers[i], &jobs[p.started++]));
        }
        wait_for_one(&p);
    }
    if (p.failed && count > 1)
        fail(p.worst, "%zu of %zu inputs failed", p.failed, count);
    munmap(shared, p.size * sizeof *shared);
    free(p.workers);
    return p.worst;
}
