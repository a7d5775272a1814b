/* Whether two builds of a kernel gave the same results. */
#ifndef TUNE_AGREEMENT_H
#define TUNE_AGREEMENT_H

#include "format/launch.h"

/* Each of the three is the argument's memory: `before` the launch, and after each build's. */
bool outputs_agree(const clp_launch_argument *a, const char *before, const char *expected,
                   const char *got, double tolerance, clp_buf *difference);

#endif
