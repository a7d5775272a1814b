/* What the stages that read and link share. */
#ifndef CC_LINK_H
#define CC_LINK_H

#include "cc/job.h"
#include "link/link.h"

typedef struct {
    link_options options;
    bool has_source, has_ir;
} job_inputs;

/* Makes the job's build options those of the program that the inputs form together. */
void job_merge_options(job *j, const job_inputs *inputs);
/* Prints "PLACE: KIND: TEXT", though once only for all forms and variants, and never with -w. */
void job_tell_once(job *j, const char *place, const char *kind, const char *text);

#endif
