/* A program's place in the cache: look it up, and after a miss, save it now or later. */
#ifndef CLP_TICKET_H
#define CLP_TICKET_H

#include "cache/store.h"
#include "load/load.h"

/* It owns all that it points to, so that it can outlive the load. */
struct clp_ticket {
    clp_store store;
    bool is_usable;
    clp_buf why; /* it missed, or is not usable, or was not saved */
    cl_device_id *ids;
    clp_list keys, device_names; /* one for each of `ids` */
    const char *driver;
    clp_buf label, options, log, kernels;
    clp_buf probe; /* unless empty, it must pass before anything is saved: see probe.h */
    clp_form form;
    size_t image;
    double build_seconds;
    bool is_hit, is_late, is_saved;
};

/* `identity` is the program's bytes, or NULL when `ticket->why` already says why nothing can stand
 * for it. A fault only makes the ticket unusable. */
void clp_ticket_open(clp_ticket *ticket, const clp_load *load, const clp_span *identity);
void clp_ticket_free(clp_ticket *ticket);

/* The program from the cache, with `load` as it was after the original build, or NULL. */
cl_program clp_ticket_find(clp_ticket *ticket, clp_load *load);
/* Notes what was built after a miss. */
void clp_ticket_built(clp_ticket *ticket, const clp_load *load, const char *options,
                      double seconds);
/* False, with the reason in `why`, when nothing was saved. */
bool clp_ticket_save(clp_ticket *ticket, cl_program program, bool is_late);
/* Writes the line that CLPIPE_LOG=1 asks for. */
void clp_ticket_log(const clp_ticket *ticket, const char *outcome, double seconds);

/* policy.c: whether to save unasked. `is_late` is for a time when nobody waits for the program. */
bool clp_policy_saves(clp_ticket *ticket, cl_program program, bool is_late);
/* policy.c: whether a program object gives the same binary for ever once it has been asked. */
bool clp_policy_freezes(const clp_ticket *ticket);
/* policy.c: whether a driver that freezes shares what launches compiled with later builds. */
bool clp_policy_shares_launches(void);

#endif
