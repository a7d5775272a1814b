/* `clpipe exec`: runs a program with the layer, and sums up what the layer did. */
#include "commands/commands.h"
#include "common/compiler.h"
#include "os/os.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t child;

/* A terminal signals the whole group itself. */
static void pass_on(int signal, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_code <= 0 && child > 0)
        kill(child, signal);
}

static void append_variable(const char *name, const char *value)
{
    const char *old = clp_os_env(name);
    clp_buf text = {0};
    clp_buf_printf(&text, "%s%s%s", old ? old : "", old ? ":" : "", value);
    if (!old || !strstr(old, value))
        setenv(name, text.data, 1);
    clp_buf_free(&text);
}

/* Both ways in are set, and the layer uses preloading only under a loader that has no layers. */
static exit_status set_layer(void)
{
    clp_buf path = {0}, real = {0};
    clp_os_own_folder(&path);
    clp_buf_puts(&path, "/" CLPIPE_BIN_TO_LAYER);
    int error = clp_os_real_path(path.data, &real);
    exit_status status = STATUS_DONE;
    if (error || strchr(real.data, ':'))
        status = fail(STATUS_BAD_INPUT, "cannot use the layer %s: %s", path.data,
                      error ? strerror(error) : "its path has a colon");
    if (!status)
        append_variable("OPENCL_LAYERS", real.data);
    if (!status && !strchr(real.data, ' ')) {
        append_variable("LD_PRELOAD", real.data);
        append_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
    }
    clp_buf_free(&path);
    clp_buf_free(&real);
    return status;
}

/* The program may change its folder. */
static exit_status set_folder(const char *variable, const char *folder, bool is_made)
{
    if (!folder)
        return STATUS_DONE;
    clp_buf real = {0};
    int error = is_made ? clp_os_make_folders(folder, false) : 0;
    if (!error && !(error = clp_os_real_path(folder, &real)))
        setenv(variable, real.data, 1);
    clp_buf_free(&real);
    return error ? fail(STATUS_BAD_INPUT, "cannot use the folder %s: %s", folder, strerror(error))
                 : STATUS_DONE;
}

/* Wrong flags are refused now, and not at each build. Response files are read here too. */
static exit_status set_flags(const char *flags)
{
    clp_list words = {0};
    clp_buf text = {0};
    exit_status status = options_parse_flags("--flags", flags, &words);
    clp_join_words(&words, &text);
    if (!status)
        setenv("CLPIPE_FLAGS", text.size ? text.data : "-O2", 1);
    clp_list_add(&words, "--print-pipeline");
    if (!status)
        status = compiler_run(&words, &text, NULL);
    clp_list_free(&words);
    clp_buf_free(&text);
    return status;
}

static int run(char *const *argv, int *wait_status)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    struct sigaction forward = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART}, old;
    for (size_t i = 0; i < CLP_COUNT(signals); i++)
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &forward, NULL);
    (void)signal(SIGCHLD, SIG_DFL);
    pid_t pid;
    int error = posix_spawnp(&pid, argv[0], NULL, NULL, argv, environ);
    child = error ? 0 : pid;
    while (!error && waitpid(pid, wait_status, 0) < 0)
        error = errno == EINTR ? 0 : errno;
    return error;
}

static size_t count_of(const clp_list *lines, const char *event)
{
    size_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        count += clp_starts_with(lines->items[i], event);
    return count;
}

static void summarise(const options *o, const char *path)
{
    clp_buf text = {0};
    clp_list lines = {0};
    double saved = 0;
    clp_os_read(path, CLP_MAX_FILE_SIZE, &text);
    clp_list_split(&lines, clp_buf_str(&text), "\n");
    for (size_t i = 0; i < lines.count; i++)
        saved += strtod(lines.items[i] + strcspn(lines.items[i], " "), NULL) * 1e-6;
    size_t hits = count_of(&lines, "hit"), failures = count_of(&lines, "failure");
    size_t programs = hits + failures + count_of(&lines, "image") + count_of(&lines, "source");
    if (!lines.count)
        warn("%s never reached the layer: it made no OpenCL program, or it opens a libOpenCL.so "
             "that has no layers. Put ocl-icd's first in LD_LIBRARY_PATH",
             o->operands.items[0]);
    else if (!o->quiet)
        say("clpipe: programs %zu, hits %zu, fallbacks %zu, failures %zu, captured %zu, time saved "
            "%.2f s\n",
            programs, hits, count_of(&lines, "fallback"), failures, count_of(&lines, "capture"),
            saved);
    clp_list_free(&lines);
    clp_buf_free(&text);
}

/* Ends as the program did. */
static _Noreturn void leave(int wait_status)
{
    if (WIFSIGNALED(wait_status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        (void)signal(WTERMSIG(wait_status), SIG_DFL);
        (void)raise(WTERMSIG(wait_status));
    }
    exit(WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status));
}

exit_status command_exec(const options *o)
{
    if (!o->operands.count)
        return fail(STATUS_BAD_USAGE,
                    "'clpipe exec' needs a program: clpipe exec -- PROGRAM ARG...");
    exit_status status = o->flags ? set_flags(o->flags) : STATUS_DONE;
    if (!status)
        status = set_folder("CLPIPE_CAPTURE", o->capture, true);
    if (!status)
        status = set_folder("CLPIPE_BUNDLES", o->bundles, false);
    if (status || (status = set_layer()))
        return status;
    if (o->strict)
        setenv("CLPIPE_STRICT", "1", 1);

    clp_buf folder = {0}, summary = {0};
    int error = clp_os_temporary_folder("clpipe", &folder), wait_status = 0;
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot make a temporary folder: %s", strerror(error));
    clp_buf_printf(&summary, "%s/summary", folder.data);
    setenv("CLPIPE_SUMMARY", summary.data, 1);
    if ((error = run(o->operands.items, &wait_status)))
        fail(STATUS_BAD_INPUT, "cannot run %s: %s", o->operands.items[0], strerror(error));
    else
        summarise(o, summary.data);
    clp_os_remove_tree(folder.data);
    clp_buf_free(&folder);
    clp_buf_free(&summary);
    if (!error)
        leave(wait_status);
    return STATUS_BAD_INPUT;
}
