/* What `clpipe tune` can try for one kernel, and in which order.
 *
 * The space has axes, such as the unroll limit or the group size, and each axis has a few choices.
 * A point is one choice on each axis, and stands for a candidate. A move changes one choice. */
#ifndef TUNE_SPACE_H
#define TUNE_SPACE_H

#include "tune/trials/experiment.h"

/* What one choice adds to a candidate. */
typedef struct {
    fact_list facts;
    clp_list pipeline;
    clp_launch_change change;
} choice;

/* An axis of facts has two choices: without them, and with them. */
enum { DEFAULT_CHOICE = 0, WITH_FACTS = 1 };

typedef struct {
    choice *choices;
    size_t count, capacity;
    bool is_of_facts;
    /* Moves are tried by rising rank. The choice after the default has `rank`, and each next one
     * has `step` more. */
    unsigned rank, step;
} axis;

typedef struct {
    size_t axis, choice;
    size_t rank;
} move;

typedef struct {
    axis *axes;
    size_t count, capacity;
    move *moves; /* to every choice of every axis, the likeliest gains first */
    size_t move_count;
} space;

/* Adds an axis for each --vary=NAME=V1,V2. These come first, since even the default needs them. */
exit_status space_add_macros(space *s, const clp_list *vary);
/* Adds the other axes, once the kernel has its signature, and lists the moves. */
void space_complete(space *s, const experiment *e, const subject *kernel, bool has_loose_maths);
/* The candidate with choice `point[i]` on axis i, or with all defaults for NULL. Free it. */
candidate space_candidate(const space *s, const size_t *point);
void space_free(space *s);

#endif
