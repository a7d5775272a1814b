/* Says why the images of a form were passed over. There may be hundreds, so they are sorted by how
 * near each came to serving, and a message names only the first few. */
#ifndef CLP_EXPLAIN_H
#define CLP_EXPLAIN_H

#include "load/verdict.h"

typedef struct {
    clp_verdict verdict;
    clp_buf reason;
} clp_refusal;

typedef struct {
    clp_refusal *items; /* the nearest first */
    size_t count, capacity;
} clp_refusals;

/* A refusal for each image of the form but `chosen`, which is NULL if none serves. */
clp_refusals clp_refusals_of(const clp_terms *terms, clp_form form, const clp_image *chosen);
void clp_refusals_free(clp_refusals *refusals);
/* For a form of which no image serves: notes the nearest reasons in the load's steps, and sets its
 * error if the options are to blame. */
void clp_explain_form(clp_load *load, const clp_terms *terms, clp_form form);

#endif
