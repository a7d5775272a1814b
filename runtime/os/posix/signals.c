/* Signal handlers. They belong to the whole process, so only the commands set any. */
#include "os/signals.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const clp_child *recipient;
static const char *crash_message;
static int crash_status;

void clp_os_ignore_broken_pipes(void)
{
    (void)signal(SIGPIPE, SIG_IGN);
}

static void do_nothing(int signal)
{
    (void)signal;
}

void clp_os_survive_file_limit(void)
{
    struct sigaction old;
    if (sigaction(SIGXFSZ, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
        sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

static void on_crash(int signal)
{
    (void)signal;
    (void)!write(STDERR_FILENO, crash_message, strlen(crash_message));
    _exit(crash_status);
}

void clp_os_catch_crash(const char *message, int status)
{
    crash_message = message;
    crash_status = status;
    (void)signal(SIGSEGV, on_crash);
    (void)signal(SIGBUS, on_crash);
}

/* A terminal signals the whole group itself. */
static void forward(int signal, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_code <= 0)
        clp_child_signal(recipient, signal);
}

void clp_os_forward_signals(const clp_child *child)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    struct sigaction action = {.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART}, old;
    recipient = child;
    for (size_t i = 0; i < CLP_COUNT(signals); i++)
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
}

_Noreturn void clp_os_end_by_signal(int number)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)signal(number, SIG_DFL);
    (void)raise(number);
    exit(128 + number);
}
