/* Code for Intel's GPUs. LLVM has no back end for them, so Intel's offline compiler, ocloc, makes
 * the code from SPIR-V. target.c has the steps, and this header declares their parts. */
#ifndef PASSES_INTEL_H
#define PASSES_INTEL_H

#include "targets/common/target.h"

/* profile.c. Adds the words of the profile of a GPU with these clp_intel_trait, in that version of
 * OpenCL C. */
void intel_add_profile(unsigned traits, unsigned language, clp_list *words);

/* ocloc.c */
typedef struct {
    const char *program;
    clp_list help; /* the words of its help, which say what this version can do */
} ocloc;

typedef enum {
    OCLOC_BUILT,
    OCLOC_FAILED,  /* it ran, and gave no code for this GPU */
    OCLOC_NOT_RUN, /* it could not start, or was stopped from outside */
} ocloc_outcome;

/* Finds ocloc by --ocloc or on PATH, and reads its help. Returns false, with the reason, if no
 * working ocloc is there. Close `tool` either way. */
bool ocloc_open(const clp_list *flags, ocloc *tool, clp_buf *error);
void ocloc_close(ocloc *tool);
/* Whether ocloc's help has one of the names of the GPU with that IP version. */
bool ocloc_knows(const ocloc *tool, const char *version);
/* Appends the code for the GPU with that IP version to `binary`, or else a reason to `error`.
 * `options` are OpenCL's build options. */
ocloc_outcome ocloc_build(const ocloc *tool, const char *version, const char *options,
                          clp_span spirv, clp_buf *binary, clp_buf *error);

#endif
