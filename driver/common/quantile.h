/* Medians and quartiles, which the odd slow launch does not move as it moves a mean. */
#ifndef DRIVER_QUANTILE_H
#define DRIVER_QUANTILE_H

#include <stddef.h>

/* Sorts `values`, and gives the one at `share` of the way from the least to the greatest. So a
 * share of 0.5 gives the median. There must be at least one value. */
double quantile(double *values, size_t count, double share);

#endif
