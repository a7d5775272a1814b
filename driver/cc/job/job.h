/* A *job* is some inputs that are to become one output. It is split into *units*, which need
 * nothing of each other and so can be compiled at the same time: a bundle with two variants, for
 * SPIR-V and for two of AMD's GPUs, has six. Nothing changes a job once its units have started. */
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
    size_t variant; /* its place among the options --variant, or 0 if there are none */
    const target *target;
    clp_form_set forms; /* the planned forms of its target, and perhaps the source */
    const char *arch;   /* NULL if it compiles for all of the target's architectures at once */
    bool is_fallback;   /* it runs at -O0, whatever the options say */
} unit_request;

/* What the options ask of any target. A unit adds its own build options and profile. */
target_options job_target_options(const compile_options *o, const output_plan *plan,
                                  const clp_list *arches);
/* Reads the inputs into `files`. It runs in the parent, before the units are forked. */
exit_status job_read_inputs(job *j);
/* No job has more units than this. */
size_t job_most_units(const code_options *o);
/* The job's units, in the order of their images. The caller frees them. */
unit_request *job_units(const job *j, size_t *count);

#endif
