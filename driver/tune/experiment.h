/* Measures builds of one kernel against each other. Whatever calls OpenCL runs in a process of its
 * own, so a crash or an endless kernel costs one candidate. */
#ifndef TUNE_EXPERIMENT_H
#define TUNE_EXPERIMENT_H

#include "base/hash.h"
#include "launch/launch.h"

enum { MOST_ROUNDS = 101, MOST_ENTRANTS = 17 };

typedef enum { UNTRIED, RIGHT, WRONG, CRASHED, TIMED_OUT, FAILED, OUTCOME_COUNT } outcome;
extern const char *const OUTCOME_NAMES[OUTCOME_COUNT];

typedef struct {
    clp_list flags;  /* after the user's own */
    size_t local[3]; /* zeros for the default */
    clp_buf bundle;
    size_t size;
    outcome outcome;
    bool is_reference;   /* the driver's own build of the source */
    clp_digest identity; /* of the module and the group size */
    clp_buf note;
    double compile_seconds, build_seconds;
    double seconds, spread; /* the kernel's median, and its interquartile range over that */
} candidate;

typedef struct {
    const options *options;
    const char *path, *kernel;
    clp_form_set forms; /* these two are what is compiled for the device */
    clp_list profile;
    clp_buf device;
    size_t largest_group;
    launch_range range;
    argument_list arguments;
    double tolerance, time_limit;
    bool has_required_group;
    clp_buf folder;   /* for caches that start empty */
    clp_buf expected; /* the reference's outputs */
} experiment;

/* Times of each entrant's launches, which were taken in turns. */
typedef struct {
    size_t rounds;
    double seconds[MOST_ENTRANTS][MOST_ROUNDS];
} timings;

/* experiment.c. Close it even after failure. */
exit_status experiment_open(const options *o, experiment *e);
void experiment_close(experiment *e);
/* Compiles the candidate, or makes it FAILED. */
bool experiment_compile(experiment *e, candidate *c);
/* Checks the command line against a compiled candidate, and runs the reference. */
exit_status experiment_begin(experiment *e, const candidate *plain, candidate *reference);
void candidate_free(candidate *c);

/* trial.c. Builds, checks and times the entrants for about `seconds`. The outcome and the build
 * time go to the first; the others are known to be right. Returns whether there are timings. */
bool trial_run(experiment *e, candidate *const *entrants, size_t count, double seconds, timings *t);

typedef struct {
    exit_status (*function)(const void *given, void *answer, clp_buf *bytes);
    const void *given;
    void *answer; /* copied back from the child, however it ends */
    size_t answer_size;
    clp_buf *bytes; /* gets what a function that succeeds has added to its own */
    double time_limit;
} child_work;
/* trial.c. Runs the work in a child, whose first error goes to `error_text`. UNTRIED when Ctrl-C
 * ended it. */
outcome trial_in_child(child_work work, clp_buf *error_text);

/* statistics.c */
void timings_summarise(const timings *t, size_t entrant, candidate *c);
/* The median over the rounds of one entrant's time divided by another's. */
double timings_ratio(const timings *t, size_t entrant, size_t other);
/* Whether it is faster by more than noise explains. */
bool timings_beats(const timings *t, size_t entrant, size_t other);

#endif
