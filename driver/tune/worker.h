/* What passes between a trial and the worker. Both are the same program, so structs go as bytes. */
#ifndef TUNE_WORKER_H
#define TUNE_WORKER_H

#include "format/records.h"
#include "tune/agreement.h"
#include "tune/experiment.h"

/* An empty question asks for the device. Any other has the records "trial" and "kernels", and then
 * "entrant", "flags" and "bundle" for the reference and for each entrant. */
#define QUESTION (&(const clp_container){"question", 1, "question"})

typedef struct {
    size_t subject;
    double seconds;
    bool is_race;
    bool stirs; /* the launch of stir.h is checked too */
} question_head;

/* Text follows it: what went wrong, or lines with the device's profile and each subject's macros.
 */
typedef struct {
    outcome outcome;
    device_facts device;
    double build_seconds, seconds; /* of the first entrant */
    deviation deviation;           /* likewise */
    bool varies;                   /* the reference's own results have other bits */
    bool is_sound; /* after a failure: no kernel was under way, so the worker may go on */
    timings timings;
} answer_head;

/* `user` is the experiment as it was when the worker started. */
void worker_answer(void *user, clp_span question, clp_buf *answer);

#endif
