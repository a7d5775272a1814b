/* SPIR-V as one of the SPIR target's forms. */
#ifndef PASSES_SPIRV_FORM_H
#define PASSES_SPIRV_FORM_H

#include "targets/common/target.h"

/* SPIR-V, and the forms that are made from it. */
enum { SPIRV_FORMS = CLP_FORM_BIT(CLP_SPIRV) | CLP_FORM_BIT(CLP_INTEL) };

/* Refuses those for what the optimised module has. */
void spirv_form_refuse(target_code *code);
/* Fills `words` with valid SPIR-V, unless it refuses SPIRV_FORMS or fails. Leaves the module unfit
 * for other use. */
target_status spirv_form_write(target_code *code, const clp_list *features, clp_buf *words);

#endif
