/* Puts off the signals that ask a command to end, while it has something to clear away. During a
 * hold, a handler only notes the signal, and the last release raises it again. */
#include "os/signals.h"

#include <signal.h>

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction earlier[CLP_COUNT(SIGNALS)]; /* the actions from before the hold */
static volatile sig_atomic_t pending;                /* the signal that came, or 0 */
static unsigned hold_count;

static void on_interrupt(int signal)
{
    pending = signal;
}

void clp_os_hold_interrupts(void)
{
    hold_count++;
    if (hold_count > 1)
        return;
    /* A signal that is ignored, as under nohup, stays so. With no SA_RESTART, the others end a wait
     * with EINTR. */
    for (size_t i = 0; i < CLP_COUNT(SIGNALS); i++)
        if (sigaction(SIGNALS[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = on_interrupt}, NULL);
}

bool clp_os_is_interrupted(void)
{
    return pending != 0;
}

void clp_os_release_interrupts(void)
{
    CLP_ASSERT(hold_count > 0);
    hold_count--;
    if (hold_count > 0)
        return;
    for (size_t i = 0; i < CLP_COUNT(SIGNALS); i++)
        sigaction(SIGNALS[i], &earlier[i], NULL);
    if (pending) {
        (void)signal(pending, SIG_DFL);
        (void)raise(pending);
    }
}
