/* Kernels' signatures, from the metadata that Clang and the SPIR-V reader attach. */
#ifndef PASSES_SIGNATURES_H
#define PASSES_SIGNATURES_H

#include "ir/ir.h"

/* A kernel's attribute that holds the `effects` of its signature. */
#define EFFECTS_ATTRIBUTE "clpipe-effects"

/* Appends each kernel's signature, as format/signature.h has it. */
void describe_kernels(LLVMModuleRef module, bool has_argument_names, clp_buf *out);

#endif
