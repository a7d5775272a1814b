/* What the runner holds on the device for one kernel: the memory of each launch, the right results,
 * and the candidates that it has built. All of it stays from one trial to the next. */
#ifndef TUNE_BENCH_H
#define TUNE_BENCH_H

#include "launch/launcher.h"
#include "tune/trials/agreement.h"
#include "tune/trials/experiment.h"

/* A candidate that the driver has built. */
typedef struct built_candidate {
    struct built_candidate *next;
    clp_digest identity;
    cl_program program;
    cl_kernel kernel;
    clp_launch *launches; /* the workload's, with the candidate's own sizes */
    bool is_checked, is_checked_stirred;
    deviation deviation; /* over all checks so far */
    double build_seconds;
    double check_seconds; /* by the host's clock, for one check of all launches */
    bool has_unused_time; /* `seconds` is from a check, and has served in no round yet */
    double seconds;       /* of a mean launch, in the last check or timing */
} built_candidate;

typedef struct {
    launcher launcher;
    clp_buf expected; /* the right contents of all its outputs, one after another */
    bool has_expected;
    double weight; /* its share of the application's launches; 0 where another is timed for it */
} bench_launch;

typedef struct {
    const experiment *experiment;
    const device_session *session;
    workload *work;
    bench_launch *launches; /* one for each of the workload's */
    built_candidate *built;
    struct {
        bench_launch on_device;
        clp_launch launch; /* the first one, with other floats; empty until it is needed */
        clp_buf memory;
    } stirred;
    clp_buf output;      /* room to read one into, which is kept since fresh memory is slow */
    double open_seconds; /* that bench_open took */
    bool is_running;     /* a kernel was launched, and has not ended well */
} bench;

/* Close it even after failure. */
exit_status bench_open(const experiment *e, const device_session *session, workload *work,
                       const char *signatures, bench *b);
void bench_close(bench *b);
/* The bytes of the launches' memory, or 0 for a bench that is closed. */
size_t bench_size(const bench *b);
/* Builds the candidate, unless the bench has one of that identity. The bench owns the result. */
exit_status bench_build(bench *b, const candidate *c, built_candidate **out);
/* Runs every launch. The very first results are taken for the right ones, so the reference must be
 * checked first. Later ones that are wrong are described in `difference`. */
exit_status bench_check(bench *b, built_candidate *built, clp_buf *difference);
/* The same for the launch of stir.h. It notes other bits, but not how far off they are. */
exit_status bench_check_stirred(bench *b, built_candidate *built, clp_buf *difference);
/* Runs the launches that have a weight, and sets built->seconds. */
exit_status bench_time(bench *b, built_candidate *built);

#endif
