/* The runner is the one process of an experiment that calls OpenCL. It is a fork of the command
 * that answers questions until it is killed. Both sides are the same program, so structs go as
 * bytes.
 *
 * An empty question asks about the device. Any other is a trial, with the records "trial" (a
 * question_head) and "kernels" (the signatures). Then "head" (a candidate_head), "pipeline" and
 * "bundle" follow for the reference, and for each candidate. */
#ifndef TUNE_RUNNER_H
#define TUNE_RUNNER_H

#include "format/records.h"
#include "tune/trials/agreement.h"
#include "tune/trials/experiment.h"
#include "tune/trials/statistics.h"

#define QUESTION (&(const clp_container){"question", 1, "question"})

typedef struct {
    size_t subject; /* its index in the experiment */
    double seconds;
    bool is_race;
    bool stirs; /* the launch of stir.h is checked too */
} question_head;

/* The fields of a candidate that the runner needs and that hold no pointer. */
typedef struct {
    clp_digest identity;
    clp_launch_change change;
    outcome outcome;
    bool is_drivers;
} candidate_head;

/* Text follows it. After a failure, that is the cause. About the device, it is the compiler's
 * arguments: a line for the device's profile, and one for each subject's macros. */
typedef struct {
    outcome outcome;
    device_traits device;
    double build_seconds, seconds; /* of the first candidate */
    deviation deviation;           /* likewise */
    double setup_seconds;          /* to load the launches, build the reference and check it once */
    bool varies;                   /* the reference's own results have other bits each time */
    bool is_sound; /* after a failure: no kernel was under way, so the runner may go on */
    timings timings;
} answer_head;

/* These run in the runner. `user` is the experiment as it was when the runner started. One of the
 * first two opens the device. An experiment's first runner also finds out what needs builds. */
void runner_begin(void *user);
void runner_begin_first(void *user);
void runner_answer(void *user, clp_span question, clp_buf *answer);

#endif
