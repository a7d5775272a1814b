/* Whether a candidate left the same results in a buffer as the driver's own build did. Integers
 * must be equal. Floats may differ by a tolerance, which is a share of their size. */
#ifndef TUNE_AGREEMENT_H
#define TUNE_AGREEMENT_H

#include "format/launch.h"

/* How far a candidate's results are from the right ones, while still within the tolerance. */
typedef struct {
    bool has_other_bits;
    double largest; /* among floats, in the measure of --tolerance */
} deviation;

/* The memory of one argument, at three times. Each has the argument's size. */
typedef struct {
    const char *before;   /* the launch */
    const char *expected; /* after the driver's build has run */
    const char *got;      /* after the candidate has */
} argument_memory;

/* Adds what is within the tolerance to `found`. False at the first element that is not, which it
 * describes in `difference`. */
bool outputs_agree(const clp_launch_argument *a, argument_memory memory, double tolerance,
                   deviation *found, clp_buf *difference);

#endif
