/* A *job* is some inputs that are to become one output. It is split into *units*, which need
 * nothing of each other and so can be compiled at the same time: a bundle with two variants, for
 * SPIR-V and for two of AMD's GPUs, has six. Nothing changes a job once its units have started. */
#ifndef CC_JOB_H
#define CC_JOB_H

#include "cc/job/files.h"
#include "options/variants.h"
#include "targets/common/target.h"

typedef struct {
    const compile_options *options; /* the command's */
    const variant_list *variants;
    const output_plan *plan; /* the first variant's; the others differ only in their forms */
    char *const *inputs;
    size_t input_count;
    const char *output;
    source_files files; /* the inputs, read once so that every unit sees the same bytes */
} job;

/* A part of a job that needs no other: one variant for one target, or for one of its
 * architectures. */
typedef struct {
    const job *job;
    const variant *variant;
    const target *target;
    clp_form_set forms; /* the planned forms of its target, and perhaps the source */
    const char *arch;   /* NULL if it compiles for all of the target's architectures at once */
    bool is_fallback;   /* it runs at -O0, whatever the options say */
    /* Nobody asked for its forms, and its variant is for certain GPUs. So the program may well use
     * what only those GPUs have, and the bundle then goes without these forms. */
    bool is_spare;
} unit_request;

/* What the options ask of any target. A unit adds its own build options and profile. */
target_options job_target_options(const compile_options *o, const output_plan *plan,
                                  const clp_list *arches);
/* Reads the inputs into `files`. It runs in the parent, before the units are forked. */
exit_status job_read_inputs(job *j);
/* The job's units, in the order of their images. The caller frees them. */
unit_request *job_units(const job *j, size_t *count);

#endif
