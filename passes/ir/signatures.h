/* Describes a module's kernels and their arguments as text, so that code with no LLVM can list and
 * launch them. IR's types have lost signs and the source's names, so most of the description comes
 * from the kernel_arg_* metadata that Clang and the SPIR-V reader attach. */
#ifndef PASSES_SIGNATURES_H
#define PASSES_SIGNATURES_H

#include "ir/ir.h"

/* The text attribute in which a kernel holds the `effects` field of its signature. */
#define EFFECTS_ATTRIBUTE "clpipe-effects"
/* The metadata in which a coarsened kernel holds its three factors. */
#define COARSENED_METADATA "clpipe.coarsened"

/* Appends each kernel's signature, in the format of format/signature.h. Without
 * `has_argument_names`, the arguments' names are left empty. */
void describe_kernels(LLVMModuleRef module, bool has_argument_names, clp_buf *out);
/* Writes the kernel's attributes into the empty `out`, as CL_KERNEL_ATTRIBUTES gives them for
 * source: with spaces between them, and none inside. */
void describe_attributes(LLVMValueRef kernel, clp_buf *out);
/* The name of a kernel's argument, from its metadata or else from IR. It is "" if neither has one.
 */
const char *kernel_argument_name(LLVMValueRef kernel, unsigned index);

#endif
