#include "common/quantile.h"

#include "base/assert.h"

#include <stdlib.h>

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    if (a < b)
        return -1;
    return a > b ? 1 : 0;
}

double quantile(double *values, size_t count, double share)
{
    CLP_ASSERT(count > 0 && share >= 0 && share <= 1);
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(size_t)(share * (double)(count - 1) + 0.5)];
}
