/* A candidate is one way to run a kernel that the tuner tries: facts, a pipeline, and a change to
 * the launch. It goes through three steps: it is chosen, compiled, and then measured in trials. */
#ifndef TUNE_CANDIDATE_H
#define TUNE_CANDIDATE_H

#include "tune/candidates/fact.h"

typedef enum {
    UNTRIED,
    RIGHT,
    INEXACT, /* only its floats differ, where the driver's own bits are wanted */
    WRONG,
    CRASHED,
    TIMED_OUT,
    FAILED, /* it did not compile, or the driver refused it */
    OUTCOME_COUNT
} outcome;
extern const char *const OUTCOME_NAMES[OUTCOME_COUNT];

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are grouped for readers */
typedef struct {
    /* What was chosen. */
    fact_list facts;
    clp_list pipeline; /* clpipe's options, macros included, which follow the user's own */
    clp_launch_change change;
    const char *kernel; /* its name, which a coarsening needs; borrowed */
    bool is_drivers;    /* the driver builds it from the source; it then has only macros */
    bool is_loose;      /* it is compiled as if there were a tolerance */

    /* What compiling gave. Candidates with one identity have the same code and the same launch. */
    clp_buf bundle;
    size_t code_size;
    clp_digest identity;
    double compile_seconds;

    /* What trials found. */
    outcome outcome;
    clp_buf note;           /* what went wrong */
    double build_seconds;   /* that the driver took to build it */
    double seconds, spread; /* the kernel's median time, and the interquartile range over that */
    double difference; /* the largest of a float from the driver's, in the measure of --tolerance */
} candidate;

/* Adds its facts, its coarsening and its pipeline as options. `names_kernel` is as for
 * fact_add_flag. */
void candidate_add_flags(const candidate *c, bool names_kernel, clp_list *flags);
/* Appends its flags and its group size, for people. The launch has `dimensions`. */
void candidate_describe(const candidate *c, unsigned dimensions, clp_buf *out);
/* Adds a sentence for each thing that would give the same gain without the layer. */
void candidate_advise(const candidate *c, unsigned dimensions, clp_list *sentences);

/* Sets the code's size and the identity, once it is compiled. `sizes` stands for the sizes of its
 * launch, which a macro may change although the code stays the same. */
void candidate_identify(candidate *c, clp_span sizes);
/* The first compares what was chosen, and the second the identities. Many options change nothing in
 * a kernel, so other choices often give the same identity. */
bool candidate_has_same_choices(const candidate *a, const candidate *b);
bool candidate_is_same(const candidate *a, const candidate *b);
/* Appends the signatures of its program's kernels, once it is compiled. */
void candidate_signatures(const candidate *c, clp_buf *out);
/* Reads those into `all`, which the caller frees, and finds one. NULL for the driver's build. */
const clp_kernel *candidate_signature(const candidate *c, const char *kernel, clp_signatures *all);
/* The change that its compiled code is launched with, and so the one for a copy. */
clp_launch_change candidate_launch_change(const candidate *c, const char *kernel);

/* Gives `c` what trials found of another candidate with the same identity. */
void candidate_take_findings(candidate *c, const candidate *same);
/* All of `c` but its bundle, for the search's history. Free the result. */
candidate candidate_without_code(const candidate *c);
void candidate_free(candidate *c);

#endif
