/* The project's own passes over a whole module, one to a file. Legalisation is in legalise/. */
#ifndef PASSES_PASSES_H
#define PASSES_PASSES_H

#include "ir.h"

/* prune.c: makes everything but kernels internal, and deletes what no kernel reaches. If `kept`
 * has names, other kernels become plain functions. */
void pass_prune(LLVMModuleRef module, const clp_list *kept);
/* prune.c: deletes what nothing visible from outside reaches. */
void pass_delete_unused(LLVMModuleRef module);
/* prune.c: turns C99 `inline` bodies, which Clang offers only for inlining, into definitions. */
void pass_keep_inline_bodies(LLVMModuleRef module);
/* prune.c: drops the destructors of C++'s global objects, since a device has no exit to run them.
 */
void pass_drop_destructors(LLVMModuleRef module);

/* clang_printf.c: gives printf its own name in C++ too. */
void pass_unmangle_printf(LLVMModuleRef module);

/* clang_casts.c: mends what Clang has just written. */
void pass_clang_casts(LLVMModuleRef module);

/* named_spaces.c: in calls of the builtins whose names start with `prefix`, replaces the generic
 * pointer in argument `index` with the one that it was cast from. */
void pass_named_spaces(LLVMModuleRef module, const char *prefix, unsigned index);

/* strip.c: drops debug data, paths and every name that drivers do not need. */
void pass_strip(LLVMModuleRef module, bool keep_argument_names);

/* spir_metadata.c: reads or writes the module-level metadata of SPIR 1.2. */
void pass_read_spir_metadata(LLVMModuleRef module);
void pass_write_spir_metadata(LLVMModuleRef module, const clp_list *features,
                              const clp_list *build_options);

/* used_features.c: the optional features that the module uses, in the words of an image's needs. */
void module_features(LLVMModuleRef module, clp_list *features);

/* spir_builtins.c: rewrites calls of builtins that some drivers get wrong from SPIR. */
void pass_spir_builtins(LLVMModuleRef module);

#endif
