/* Code for Intel's GPUs, which ocloc makes from the SPIR target's SPIR-V. */
#ifndef PASSES_INTEL_H
#define PASSES_INTEL_H

#include "targets/common/target.h"

/* form.c. Its parts of the SPIR target's steps. `spirv` is valid, and needs `features`. */
void intel_form_survey(const target_options *o, target_offer *offer);
target_status intel_form_check(target_code *code);
target_status intel_form_write(target_code *code, clp_span spirv, const clp_list *features);

/* ocloc.c */
typedef struct {
    const char *program;
    clp_list help; /* the words of its help, which say what this version can do */
} ocloc;

typedef enum { OCLOC_BUILT, OCLOC_FAILED, OCLOC_NOT_RUN } ocloc_outcome;

/* False when the flags and PATH lead to no ocloc. Close it either way. */
bool ocloc_open(const clp_list *flags, ocloc *tool, clp_buf *error);
void ocloc_close(ocloc *tool);
/* Whether its help has one of the names of the GPU with that IP version. */
bool ocloc_knows(const ocloc *tool, const char *version);
ocloc_outcome ocloc_build(const ocloc *tool, const char *version, const char *options,
                          clp_span spirv, clp_buf *binary, clp_buf *error);

#endif
