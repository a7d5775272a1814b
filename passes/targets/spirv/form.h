/* SPIR-V as one of the SPIR target's forms. This module refuses the programs that SPIR-V cannot
 * hold, chooses the version and the extensions, and has the module written and validated.
 *
 * In both functions, `forms` is SPIR-V and the forms that are made from it. They are refused
 * together. */
#ifndef PASSES_SPIRV_FORM_H
#define PASSES_SPIRV_FORM_H

#include "targets/common/target.h"

/* Refuses `forms` if the optimised module has something that cannot be written as SPIR-V. */
void spirv_form_refuse(target_code *code, clp_form_set forms);
/* Fills `words` with valid SPIR-V, unless it refuses `forms` or fails. It adds an image only if
 * SPIR-V itself is wanted. The code's module is left unfit for other use. */
target_status spirv_form_write(target_code *code, clp_form_set forms, const clp_list *features,
                               clp_buf *words);

#endif
