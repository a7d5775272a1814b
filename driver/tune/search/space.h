/* What `clpipe tune` can try for one kernel, and in which order.
 *
 * The space has axes, such as the unroll limit or the group size, and each axis has a few choices.
 * A point is one choice on each axis, and stands for a candidate. A move leads from one point to
 * another, mostly by changing one choice.
 *
 * But coarsening, alignment and the group size often gain only together, and only with all facts.
 * So a few moves, the *leaps*, choose all of those at once, and the form too. */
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

/* A choice on each of the axes that a leap sets. */
typedef struct {
    size_t coarsening, alignment, group, form;
} leap;

typedef struct {
    bool is_leap;
    leap leap;
    size_t axis, choice; /* for any other move */
    size_t rank, number; /* of two moves with one rank, the lower number comes first */
} move;

typedef struct {
    axis *axes;
    size_t count, capacity;
    leap leap_axes; /* the indexes of those, each of which may have only its default */
    move *moves;    /* to every choice of every axis, and the leaps; the likeliest gains first */
    size_t move_count, move_capacity;
    const subject *kernel; /* NULL until space_complete */
} space;

/* Adds an axis for each --vary=NAME=V1,V2. These come first, since even the default needs them. */
exit_status space_add_macros(space *s, const clp_list *vary);
/* Adds the other axes, once the kernel has its signature, and lists the moves. */
void space_complete(space *s, const experiment *e, const subject *kernel, bool has_loose_maths);
/* Takes all facts but the alignment, which changes the shape of the code, and so may lose. */
void space_take_facts(const space *s, size_t *point);
void space_make_move(const space *s, const move *m, size_t *point);
/* The leap that the kernel's effects and its launch suggest most, or NULL if they suggest none. */
const move *space_suggestion(const space *s);
/* The candidate with choice `point[i]` on axis i, or with all defaults for NULL. Free it. */
candidate space_candidate(const space *s, const size_t *point);
void space_free(space *s);

#endif
