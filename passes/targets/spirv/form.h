/* SPIR-V as one of the SPIR target's forms. */
#ifndef PASSES_SPIRV_FORM_H
#define PASSES_SPIRV_FORM_H

#include "targets/target.h"

/* Refuses the form for what the optimised module has. */
void spirv_form_refuse(target_code *code);
/* Leaves the module unfit for other use. */
target_status spirv_form_write(target_code *code, const clp_list *features);

#endif
