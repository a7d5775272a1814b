/* SPIR: LLVM bitcode, with the metadata that drivers look for. */
#ifndef PASSES_SPIR_H
#define PASSES_SPIR_H

#include "ir/ir.h"

/* metadata.c. Reads or writes the module-level metadata of SPIR 1.2. */
void pass_read_spir_metadata(LLVMModuleRef module);
void pass_write_spir_metadata(LLVMModuleRef module, const clp_list *features,
                              const clp_list *build_options);

/* builtins.c. Rewrites calls of builtins that some drivers get wrong from SPIR. */
void pass_spir_builtins(LLVMModuleRef module);

#endif
