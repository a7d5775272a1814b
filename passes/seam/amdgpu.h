/* What LLVM knows of AMD's processors, so that clpipe needs no table of its own for them. */
#ifndef SEAM_AMDGPU_H
#define SEAM_AMDGPU_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct {
    unsigned generation;         /* 9 for gfx906, 10 for gfx1030 */
    bool has_sramecc, has_xnack; /* it takes these settings, as in gfx906:xnack- */
    bool has_wave32;             /* it can run wavefronts of 32 work-items */
    bool has_fast_denormals;     /* both fma and denormals of float are fast */
} seam_amdgpu_processor;

/* Describes the processor of that name, such as "gfx1030". False for an unknown name. */
bool seam_amdgpu_find(const char *name, seam_amdgpu_processor *processor);
/* Writes the name of each processor, and a space after it. */
void seam_amdgpu_list(seam_writer out);
/* The module flag that gives the code object's version in hundreds, or NULL where the version is
 * always 4. */
const char *seam_amdgpu_version_flag(void);

LLVM_C_EXTERN_C_END

#endif
