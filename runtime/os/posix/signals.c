/* Signal handlers. They belong to the whole process, so only the commands set any. */
#include "os/signals.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const clp_child *recipient;
static const char *crash_texts[2];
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

static const struct {
    int signal;
    const char *kind;
} CRASHES[] = {{SIGSEGV, "a bad memory access"},
               {SIGBUS, "a bad memory access"},
               {SIGILL, "an illegal instruction"},
               {SIGABRT, "an abort"}};

static void on_crash(int signal)
{
    size_t i = 0;
    while (CRASHES[i].signal != signal)
        i++;
    const char *parts[] = {crash_texts[0], CRASHES[i].kind, crash_texts[1]};
    for (i = 0; i < CLP_COUNT(parts); i++)
        (void)!write(STDERR_FILENO, parts[i], strlen(parts[i]));
    _exit(crash_status);
}

/* SIGFPE is left to the drivers, which step over a division by zero. */
void clp_os_catch_crash(const char *before, const char *after, int status)
{
    crash_texts[0] = before;
    crash_texts[1] = after;
    crash_status = status;
    for (size_t i = 0; i < CLP_COUNT(CRASHES); i++)
        (void)signal(CRASHES[i].signal, on_crash);
}

/* A terminal signals the whole group itself. */
static void forward(int signal, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_code <= 0)
        clp_child_signal(recipient, signal);
}

static const int FORWARDED[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
static struct sigaction earlier[CLP_COUNT(FORWARDED)];

void clp_os_forward_signals(const clp_child *child)
{
    struct sigaction action = {.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART};
    recipient = child;
    for (size_t i = 0; i < CLP_COUNT(FORWARDED); i++)
        if (sigaction(FORWARDED[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN)
            sigaction(FORWARDED[i], &action, NULL);
}

void clp_os_stop_forwarding(void)
{
    for (size_t i = 0; i < CLP_COUNT(FORWARDED); i++)
        sigaction(FORWARDED[i], &earlier[i], NULL);
}

_Noreturn void clp_os_end_by_signal(int number)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)signal(number, SIG_DFL);
    (void)raise(number);
    exit(128 + number);
}
