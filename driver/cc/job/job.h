/* What was asked: some inputs are to become one output. Nothing changes a job once it has begun. */
#ifndef CC_JOB_H
#define CC_JOB_H

#include "cc/job/files.h"
#include "options/output.h"
#include "targets/common/target.h"

typedef struct {
    const compile_options *options;
    const output_plan *plan;
    char *const *inputs;
    size_t input_count;
    const char *output;
    source_files files; /* the inputs, read once so that every unit sees the same bytes */
} job;

/* A part of a job that needs no other: one variant for one target, or for one of its
 * architectures. */
typedef struct {
    const job *job;
    size_t variant;
    const target *target;
    clp_form_set forms; /* the target's, and perhaps the source */
    const char *arch;   /* NULL for all of the target's */
    bool is_fallback;   /* it runs at -O0, whatever the options say */
} unit_request;

/* What the options ask of any target. A unit adds its own build options and profile. */
target_options job_target_options(const compile_options *o, const output_plan *plan,
                                  const clp_list *arches);
exit_status job_read_inputs(job *j);
/* No job has more units than this. */
size_t job_most_units(const compile_options *o);
/* The job's units, in the order of their images. The caller frees them. */
unit_request *job_units(const job *j, size_t *count);

#endif
