/* `clpipe run --bisect`: finds the pass after which a build's results go wrong.
 *
 * --opt-bisect-limit=N stops the optimiser after N passes. The search halves the range between a
 * limit that agrees with the reference and one that does not, with one trial for each step. If even
 * no pass at all is wrong, it takes away the other options that change the code, one kind at a
 * time. */
#ifndef TUNE_BISECT_H
#define TUNE_BISECT_H

#include "tune/trials/experiment.h"

/* Appends the findings, as lines for people. `tried` has had its trial on the experiment's one
 * kernel, and its flags are all in its pipeline. */
void bisect_explain(experiment *e, const candidate *tried, clp_buf *out);

#endif
