/* What a unit gives, and how that travels from its process to the parent. */
#ifndef CC_RESULT_H
#define CC_RESULT_H

#include "forms/bundle.h"

typedef struct {
    clp_bundle bundle; /* with -E, the text is its one image */
    clp_list dependencies;
    clp_list stats; /* with --json, an object for each kernel */
} unit_result;

void result_pack(const unit_result *result, clp_buf *bytes);
/* Adds a packed result to `all`, which then borrows from `bytes`. */
void result_add_packed(unit_result *all, clp_span bytes);
void result_free(unit_result *result);

#endif
