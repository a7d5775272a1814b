/* The worker's state for one kernel: its memory on the device, the right results, and its builds.
 */
#ifndef TUNE_BENCH_H
#define TUNE_BENCH_H

#include "launch/launcher.h"
#include "tune/agreement.h"
#include "tune/experiment.h"

/* A candidate that the driver has built. */
typedef struct entrant {
    struct entrant *next;
    clp_digest identity;
    cl_program program;
    cl_kernel kernel;
    clp_launch *launches;        /* the workload's, with its own sizes */
    bool is_checked, is_stirred; /* by bench_check, and by bench_check_stirred */
    deviation deviation;
    double build_seconds, seconds; /* the latter for a mean launch */
} entrant;

typedef struct {
    launcher launcher;
    clp_buf expected; /* all its outputs, in their order */
    bool has_expected;
    double weight; /* its share of the launches; 0 where another is timed for it */
} bench_launch;

typedef struct {
    const experiment *experiment;
    const device_session *session;
    workload *work;
    bench_launch *launches;
    entrant *entrants;
    struct {
        bench_launch bench;
        clp_launch launch; /* the first one, with other floats; empty until it is needed */
        clp_buf memory;
    } stirred;
    bool is_running; /* a kernel was launched, and has not ended well */
} bench;

/* Close it even after failure. */
exit_status bench_open(const experiment *e, const device_session *session, workload *work,
                       const char *signatures, bench *b);
void bench_close(bench *b);
/* Builds the candidate, unless it has done so before. */
exit_status bench_enter(bench *b, const candidate *c, entrant **out);
/* Runs every launch. The first results of all are the right ones; later ones that differ from them
 * are described in `difference`. */
exit_status bench_check(bench *b, entrant *n, clp_buf *difference);
/* The same for the launch of stir.h, which adds nothing to the largest deviation. */
exit_status bench_check_stirred(bench *b, entrant *n, clp_buf *difference);
/* Sets n->seconds. */
exit_status bench_time(bench *b, entrant *n);

#endif
