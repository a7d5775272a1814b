/* The way of a unit. stages.c lists the stages, and each has a file of its name. */
#ifndef CC_STAGES_H
#define CC_STAGES_H

#include "cc/job/unit.h"

/* What it allocates is left to the end of the process. */
exit_status stages_run(const unit_request *request, unit_progress *progress, unit_result *result);

exit_status stage_preprocess(unit *u); /* frontend.c */
exit_status stage_read(unit *u);
exit_status stage_link(unit *u);
exit_status stage_optimise(unit *u);
exit_status stage_legalise(unit *u);
exit_status stage_emit(unit *u);
/* Adds the input itself as an image, with its signatures and needs. */
exit_status stage_describe(unit *u);
/* The inputs with their headers, if all are source. */
exit_status stage_source_image(unit *u);

/* check.c. Refuses unresolved symbols and recursion. It runs after the optimiser, because drivers
 * accept both where they are optimised away. */
exit_status check_program(const unit *u);

/* images.c. Adds an image with the unit's options and signatures. `features` are what the module
 * shows, and the bytes tell the rest of what it needs. */
void add_image(unit *u, clp_form form, clp_span data, const clp_list *features);

#endif
