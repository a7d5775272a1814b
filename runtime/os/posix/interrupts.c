/* Requests to end, which a command puts off while it has something to clear away. */
#include "os/signals.h"

#include <signal.h>

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction before[CLP_COUNT(SIGNALS)];
static volatile sig_atomic_t pending;
static unsigned depth;

static void on_interrupt(int signal)
{
    pending = signal;
}

void clp_os_hold_interrupts(void)
{
    if (depth++)
        return;
    for (size_t i = 0; i < CLP_COUNT(SIGNALS); i++)
        if (sigaction(SIGNALS[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = on_interrupt}, NULL);
}

bool clp_os_is_interrupted(void)
{
    return pending;
}

void clp_os_release_interrupts(void)
{
    if (--depth)
        return;
    for (size_t i = 0; i < CLP_COUNT(SIGNALS); i++)
        sigaction(SIGNALS[i], &before[i], NULL);
    if (pending) {
        (void)signal(pending, SIG_DFL);
        (void)raise(pending);
    }
}
