/* The signal handlers of os/signals.h, but for those of interrupts, which are in
 * posix/interrupts.c. A handler gets no argument of ours, so what each needs is in a static
 * variable. */
#include "os/signals.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const clp_child *recipient; /* of forwarded signals */
static const char *text_before_crash, *text_after_crash;
static int crash_status;

void clp_os_ignore_broken_pipes(void)
{
    (void)signal(SIGPIPE, SIG_IGN);
}

static void do_nothing(int signal)
{
    (void)signal;
}

/* The signal gets an empty handler, since the programs that this process starts would inherit
 * SIG_IGN. */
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

/* write is safe in a signal handler, and stdio is not. */
static void print_in_handler(const char *text)
{
    ssize_t ignored = write(STDERR_FILENO, text, strlen(text));
    (void)ignored;
}

static void on_crash(int signal)
{
    print_in_handler(text_before_crash);
    for (size_t i = 0; i < CLP_COUNT(CRASHES); i++)
        if (CRASHES[i].signal == signal)
            print_in_handler(CRASHES[i].kind);
    print_in_handler(text_after_crash);
    _exit(crash_status);
}

/* SIGFPE is left to the drivers, which step over a division by zero. */
void clp_os_catch_crash(const char *before, const char *after, int status)
{
    text_before_crash = before;
    text_after_crash = after;
    crash_status = status;
    for (size_t i = 0; i < CLP_COUNT(CRASHES); i++)
        (void)signal(CRASHES[i].signal, on_crash);
}

/* Only a signal that a process sent is forwarded. A terminal's Ctrl-C reaches the child anyway,
 * since it goes to the whole process group. */
static void forward(int signal, siginfo_t *info, void *context)
{
    (void)context;
    bool is_from_process = info->si_code <= 0; /* the kernel's own codes are positive */
    if (is_from_process)
        clp_child_signal(recipient, signal);
}

static const int FORWARDED[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
static struct sigaction earlier[CLP_COUNT(FORWARDED)]; /* the actions to put back */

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
    exit(128 + number); /* if the process has survived: a shell's status for that signal */
}
