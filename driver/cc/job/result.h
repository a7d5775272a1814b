/* What a unit gives. A unit has a process of its own, so its result is packed into bytes, which
 * travel to the parent. The parent adds up the results of all the units of a job. */
#ifndef CC_RESULT_H
#define CC_RESULT_H

#include "forms/bundle.h"

typedef struct {
    clp_bundle bundle;     /* with -E, the text is its one image */
    clp_list dependencies; /* the files that were read */
    clp_list stats;        /* with --stats --json, a JSON object for each kernel */
} unit_result;

void result_pack(const unit_result *result, clp_buf *bytes);
/* Adds a packed result to `all`, which then borrows from `bytes`. */
void result_add_packed(unit_result *all, clp_span bytes);
void result_free(unit_result *result);

#endif
