/* An experiment measures candidates for one or more kernels on one device. It holds what all its
 * trials share: the device, and for each kernel the launches and the driver's own build, whose
 * results are the right ones.
 *
 * Whatever calls OpenCL runs in one other process, the runner. So the driver starts only once, and
 * a crash or an endless kernel costs one candidate. trial.h asks the runner; runner.h answers. */
#ifndef TUNE_EXPERIMENT_H
#define TUNE_EXPERIMENT_H

#include "format/form.h"
#include "launch/workload.h"
#include "os/child.h"
#include "tune/candidates/candidate.h"

/* A kernel that is measured. */
typedef struct {
    workload work;
    candidate reference; /* the driver's own build */
    clp_list profile;    /* the compiler's arguments for the device and its driver's macros */
    clp_form form;       /* that candidates are compiled to, unless their own flags name one */

    /* Set by experiment_fit. */
    clp_buf signature_text;
    clp_signatures signatures;
    const clp_kernel *signature; /* the kernel's own, among those */
    size_t code_size;            /* of the default build */

    double time_limit;    /* for compiling a candidate, and for each one in a trial */
    double setup_seconds; /* for a new runner to load the launches and check the reference */
    bool varies;          /* the reference's results differ from run to run, within the tolerance */
    bool is_stirred;      /* candidates are also checked on the launch of stir.h */
    bool may_divide; /* --divide-launch: the user will launch a typed kernel as its flags need */
} subject;

/* What the runner tells of the device. It holds no pointer, since it is sent as bytes. */
typedef struct {
    char title[512];
    clp_digest digest;
    size_t index;       /* as --device takes it */
    clp_form_set forms; /* that candidates may be compiled to; 0 until a runner has told */
    uint64_t largest_buffer;
    size_t largest_group;
    uint32_t compute_units;
    bool is_gpu;
    bool widens_uniform_calls; /* so some builtins round otherwise: see opencl/driver_row.h */
    bool fuses;                /* as fusing.h tells; asked only where the results must be exact */
} device_traits;

/* A winner is confirmed in so many fresh runners. */
enum { CONFIRMATIONS = 3 };

typedef struct {
    const launch_options *options;
    subject *subjects;
    size_t count, capacity;
    device_traits device;
    bool makes_copies; /* it tunes an application; set this before experiment_open */
    /* It serves a search. Set this only once the subjects have their arguments, since spare runners
     * are forked from then on. */
    bool is_for_search;
    bool is_exact; /* a copy must give the driver's own bits */
    /* A float that is further off makes a candidate WRONG. With `is_exact` this is infinite, since
     * a float that differs at all then makes the candidate INEXACT instead. */
    double tolerance;
    double time_limit; /* for a runner to start */
    clp_buf folder;    /* a temporary one, so that caches start empty */
    clp_child runner;
    /* Some drivers take seconds to start, and hardly longer for several processes at once. So a
     * search's runners for the confirmations start with an earlier one, and wait as spares. */
    clp_child spares[CONFIRMATIONS];
    size_t spare_count;
    bool forbids_spares;  /* a runner has failed to start beside them */
    double start_seconds; /* that the last runner took to start, of those that were no spares */
} experiment;

/* The launch that stands for most of the kernel's time. */
static inline const clp_launch *subject_first_launch(const subject *s)
{
    return &s->work.kernel.samples[0].launch;
}

/* Refuses wrong options early, before there is a kernel to try them on. */
exit_status experiment_check(const launch_options *o);
/* Takes what `work` owns. Add all subjects before experiment_open, since adding moves them. */
void experiment_add(experiment *e, workload *work);
/* Starts a runner, which finds the device. Close the experiment even after failure. */
exit_status experiment_open(const launch_options *o, experiment *e);
/* Adds the one kernel that the operands name, and opens. Its reference is built with `macros`. */
exit_status experiment_open_one(const launch_options *o, const clp_list *macros, experiment *e);
void experiment_close(experiment *e);

/* For a subject whose form does not serve its program: moves on to the device's next form. False if
 * there is none. */
bool experiment_try_next_form(const experiment *e, subject *s);

/* Whether a copy must give the driver's own bits, and one in this form might not, in a branch that
 * no kept launch takes. The subject must have its signature. */
bool experiment_may_round_otherwise(const experiment *e, const subject *s, clp_form form);

/* What a winner is held to: 0 for the same bits. */
double experiment_tolerance(const experiment *e);
/* Takes the subject's signature from a compiled candidate, and checks the launches against it. */
exit_status experiment_fit(const experiment *e, subject *s, const candidate *compiled);
/* Runs the subject's reference. False, with `why`, if its results cannot serve as the right ones.
 */
bool experiment_begin(experiment *e, subject *s, const candidate *compiled, clp_buf *why);

#endif
