/* What `clpipe tune` tries, and in which order. */
#ifndef TUNE_SPACE_H
#define TUNE_SPACE_H

#include "tune/experiment.h"

typedef enum {
    AXIS_FLAGS,
    AXIS_GROUP, /* the choices are group sizes */
    AXIS_FACT,  /* the second choice is a fact, which a guard must check */
} axis_kind;

/* Choices of which a candidate has one. Each is words of options, and the first is the default. */
typedef struct {
    axis_kind kind;
    clp_list choices;
    unsigned rank, step; /* the second choice is tried at `rank`, and each next one `step` later */
} axis;

typedef struct {
    size_t axis, choice;
    size_t rank;
} move;

typedef struct {
    axis *axes;
    size_t count, capacity;
    move *moves; /* every choice of every axis, the likeliest gains first */
    size_t move_count;
    size_t own_local[3];
} space;

/* The --vary defines come first, and `space_add_rest` needs the kernel's signature. */
exit_status space_add_defines(space *s, const options *o);
void space_add_rest(space *s, const experiment *e, const subject *kernel);
/* The candidate with choice `point[i]` of each axis, or with the defaults for NULL. */
candidate space_candidate(const space *s, const size_t *point);
void space_free(space *s);

#endif
