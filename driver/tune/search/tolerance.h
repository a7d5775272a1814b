/* Exact floats can cost speed. So that the report can say how much, one more candidate is timed
 * after a search: the one that --tolerance would have allowed. */
#ifndef TUNE_TOLERANCE_H
#define TUNE_TOLERANCE_H

#include "tune/search/search.h"

/* Times the leader's choices with all facts, compiled as under a tolerance. Gives the speed over
 * `rival`, or 1 if it is not faster, and sets the largest difference of a float. */
double tolerance_try(search *s, candidate *rival, double *difference);

#endif
