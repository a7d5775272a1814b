/* Measures builds of kernels against each other. Whatever calls OpenCL runs in one other process,
 * the worker, so that the driver starts once, and a crash or an endless kernel costs one candidate.
 */
#ifndef TUNE_EXPERIMENT_H
#define TUNE_EXPERIMENT_H

#include "format/form.h"
#include "launch/workload.h"
#include "os/child.h"
#include "tune/statistics.h"

/* A kernel that is measured. */
typedef struct {
    workload work;
    candidate reference; /* the driver's own build, whose results are the right ones */
    clp_list profile;    /* the compiler's arguments for the device and its driver's macros */
    clp_buf signature_text;
    clp_signatures signatures;
    const clp_kernel *signature;
    double time_limit; /* for each build in a trial */
    bool varies;       /* the reference's results differ from run to run, within the tolerance */
    bool is_stirred;   /* candidates are also checked on the launch of stir.h */
} subject;

typedef struct {
    char title[512];
    clp_digest digest;
    clp_form_set forms;
    uint64_t largest_buffer;
    size_t largest_group;
    bool is_gpu;
    bool widens_uniform_calls; /* as its driver's row says */
    bool fuses;                /* as fusing.h tells; asked only where the results must be exact */
} device_facts;

typedef struct {
    const options *options;
    subject *subjects;
    size_t count, capacity;
    device_facts device;
    bool makes_copies; /* for an application; set before experiment_open */
    bool is_exact;     /* a copy must give the driver's own bits */
    double tolerance;  /* past which a float is wrong, and not just inexact */
    double time_limit;
    clp_buf folder; /* for caches that start empty */
    clp_child worker;
    double start_seconds; /* of a worker */
} experiment;

/* Refuses wrong options before there is a kernel to try them on. */
exit_status experiment_check(const options *o);
/* experiment.c. Takes what `work` owns. All subjects come before experiment_open. */
void experiment_add(experiment *e, workload *work);
/* Finds the device. Close it even after failure, as with the next. */
exit_status experiment_open(const options *o, experiment *e);
/* Both, for the one kernel that the operands name. Its reference is built with `macros`. */
exit_status experiment_open_one(const options *o, const clp_list *macros, experiment *e);
void experiment_close(experiment *e);
/* What a winner is held to: 0 for the same bits. */
double experiment_tolerance(const experiment *e);
/* Checks the launches against the signature of a compiled candidate. */
exit_status experiment_fit(const experiment *e, subject *s, const candidate *compiled);
/* Runs the reference. False, with `why`, where it cannot be one. */
bool experiment_begin(experiment *e, subject *s, const candidate *compiled, clp_buf *why);

/* compile.c. Compiles on all cores. One that does not compile is FAILED. */
void candidates_compile(const experiment *e, const subject *s, candidate *all, size_t count);

typedef struct {
    candidate *const *entrants;
    size_t count;   /* one alone is only checked */
    double seconds; /* to time them for */
    bool is_race;   /* as for timings_are_enough */
} trial;

/* trial.c. Builds, checks and times the entrants. The outcome and the build time go to the first;
 * the others are known to be right. Returns whether they were timed, as an inexact one is. */
bool trial_run(experiment *e, subject *s, trial request, timings *t);
/* Starts the worker unless it runs, and sets the facts of its device. */
bool worker_start(experiment *e, clp_buf *why);
/* The next trial then has a fresh process. */
void worker_stop(experiment *e);

#endif
