#ifndef PASSES_SPIR_PRINTF_H
#define PASSES_SPIR_PRINTF_H

#include "ir/ir.h"

/* Rewrites the calls of printf that some drivers get wrong from SPIR. */
void pass_spir_printf(LLVMModuleRef module);

#endif
