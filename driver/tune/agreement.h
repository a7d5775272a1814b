/* Whether two builds of a kernel gave the same results. */
#ifndef TUNE_AGREEMENT_H
#define TUNE_AGREEMENT_H

#include "format/launch.h"

/* How far results are from the right ones. */
typedef struct {
    bool has_other_bits;
    double largest; /* among floats, in the measure of --tolerance */
} deviation;

/* Each of the three is the argument's memory: `before` the launch, and after each build's.
 * It adds to `found`. */
bool outputs_agree(const clp_launch_argument *a, const char *before, const char *expected,
                   const char *got, double tolerance, deviation *found, clp_buf *difference);

#endif
