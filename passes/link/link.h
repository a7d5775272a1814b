/* What makes a program that is linked from objects the same as one compiled from a single file. */
#ifndef PASSES_LINK_H
#define PASSES_LINK_H

#include "ir/ir.h"

/* calls.c. Makes each call a direct one, with the convention and the pointer types of the function
 * that the link has found for it. False when the types differ in more than that. */
bool link_bind_calls(LLVMModuleRef module, clp_buf *error);
/* calls.c. Gives IR from elsewhere the attribute that our -fno-builtin gives source. Without it,
 * nothing from source is inlined there. */
void link_match_source(LLVMModuleRef module);

/* library.c. Links what the module uses of a file of bitcode. */
bool link_library_file(LLVMModuleRef module, const char *path, clp_buf *error);
/* library.c. The same in two steps. The first gives NULL after an error, and the second takes the
 * library. */
LLVMModuleRef link_open_library(LLVMModuleRef module, const char *path, clp_buf *error);
bool link_add_library(LLVMModuleRef module, LLVMModuleRef library, const char *path,
                      clp_buf *error);

/* calls.c. Keeps the optimiser from merging calls of printf, whose strings must stay literals. */
void link_keep_printf_apart(LLVMModuleRef module);

/* arrays.c. SPIR-V has no array without a size, so `extern T name[]` becomes `extern T name`. */
void link_import_arrays_as_elements(LLVMModuleRef module);
/* arrays.c. Once such an array is defined, takes the type of no length out of the steps into it. */
void link_step_by_elements(LLVMModuleRef module);

/* read_spirv.c. Adds the options that `words` was compiled with to `options`. NULL after an error.
 */
LLVMModuleRef link_read_spirv(LLVMContextRef context, clp_span words, clp_list *options,
                              clp_buf *error);

/* notes.c. What a later link needs and SPIR-V cannot say goes into an object as strings, which
 * drivers ignore. They are taken from the module before the writer, and added to its output. */
void link_take_notes(LLVMModuleRef module, const clp_list *options, clp_list *notes);
void link_write_notes(const clp_list *notes, clp_buf *words);
/* Gives `module`, which was read from `words`, what the notes there say. */
void link_read_notes(clp_span words, LLVMModuleRef module, clp_list *options);

/* tested.c. Words for the driver's macros that an object has fixed. Taking them removes them. */
void link_keep_tested(LLVMModuleRef module, const char *const *words, size_t count);
void link_take_tested(LLVMModuleRef module, clp_list *words);

/* options.c. Adds the options that a SPIR module says it was compiled with. */
void link_read_options(LLVMModuleRef module, clp_list *options);

/* The build options of the inputs so far. The zero value has no input. */
typedef struct {
    struct link_input *inputs;
    size_t count, capacity;
} link_options;

void link_options_add(link_options *all, const char *name, LLVMModuleRef module,
                      const clp_list *options);
/* Adds the options that hold for the whole program to `merged`, and conflicts to `warnings`. */
void link_options_merge(const link_options *all, clp_list *merged, clp_list *warnings);
void link_options_free(link_options *all);
/* Keeps the optimiser away from a function whose object was built with -cl-opt-disable. */
void link_keep_unoptimised(LLVMValueRef function);

#endif
