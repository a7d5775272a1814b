/* The stages that a unit goes through, from its inputs to its images. They all work in memory, on
 * the one `unit`, and ask the target's row for whatever differs between targets.
 *
 * stages.c has a table of stages for each goal, and the stages of a few lines. Each longer stage is
 * a file of its name. */
#ifndef CC_STAGES_H
#define CC_STAGES_H

#include "cc/job/unit.h"

/* Compiles one unit, in the process that was forked for it. What it allocates is left to the end of
 * that process. */
exit_status stages_run(const unit_request *request, unit_progress *progress, unit_result *result);

exit_status stage_read(unit *u);
exit_status stage_link(unit *u);
exit_status stage_specialise(unit *u);
exit_status stage_optimise(unit *u);
exit_status stage_legalise(unit *u);
exit_status stage_emit(unit *u);
exit_status stage_source_image(unit *u);
exit_status stage_preprocess(unit *u);
exit_status stage_describe(unit *u);

/* check.c. Refuses unresolved symbols and recursion. It runs after the optimiser, because drivers
 * accept both where they are optimised away. */
exit_status check_program(const unit *u);

/* images.c. Adds an image with a copy of `data`, and with the unit's options and signatures.
 * `features` are what it needs of a device, beyond what its bytes show. */
void add_image(unit *u, clp_form form, clp_span data, const clp_list *features);

#endif
