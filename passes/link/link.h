/* Makes a program that is linked from several inputs behave like one compiled from a single file.
 *
 * LLVM's linker only joins modules. An *object*, which is what `clpipe -c` writes, may be SPIR-V
 * and so have lost things that IR can say, and each object was compiled with its own options. The
 * files of this folder keep and restore what is lost, and reconcile what differs. Each section
 * below is one file, whose first comment explains its method. */
#ifndef PASSES_LINK_H
#define PASSES_LINK_H

#include "ir/ir.h"

/* calls.c: calls that cross from one input to another. */

/* Makes each call a direct one, with the calling convention and the pointer types of the function
 * that the link has found for it. Fails if the types differ in more than that. */
bool link_bind_calls(LLVMModuleRef module, clp_buf *error);
/* Gives the functions of an IR input the attribute that our -fno-builtin gives to those of source.
 * Without it, LLVM inlines no function from source into them. */
void link_match_source(LLVMModuleRef module);
/* Keeps the optimiser from merging calls of printf, whose formats must stay literals. */
void link_keep_printf_apart(LLVMModuleRef module);
/* Passes each float to printf as a double, as Clang does for a device that has doubles. SPIR-V may
 * pass a float as it is, and a driver that is given SPIR would then print another number. */
void link_promote_printf_floats(LLVMModuleRef module);

/* library.c: libraries of bitcode, such as a GPU's builtins. */

/* Links what the module uses of the library at `path`. */
bool link_library_file(LLVMModuleRef module, const char *path, clp_buf *error);
/* The two steps of link_library_file, for a caller that edits the library between them. Opening
 * gives NULL after an error. Adding consumes `library`, even when it fails. */
LLVMModuleRef link_open_library(LLVMModuleRef module, const char *path, clp_buf *error);
bool link_add_library(LLVMModuleRef module, LLVMModuleRef library, const char *path,
                      clp_buf *error);

/* arrays.c: arrays that one input declares with no length, and another defines. */

/* For a SPIR-V object: declares each `extern T name[]` as `extern T name`. */
void link_import_arrays_as_elements(LLVMModuleRef module);
/* After the link has defined such an array: makes the address arithmetic on it count in elements,
 * so that it no longer mentions the type with no length. */
void link_step_by_elements(LLVMModuleRef module);

/* read_spirv.c: SPIR-V as an input. */

/* Translates `words` to IR, and adds the options that it was compiled with to `options`. Returns
 * NULL after an error. */
LLVMModuleRef link_read_spirv(LLVMContextRef context, clp_span words, clp_list *options,
                              clp_buf *error);

/* notes.c: what a later link needs to know, and SPIR-V cannot say. */

/* Adds the notes for a module that was compiled with `options`. Call it before the SPIR-V writer,
 * which leaves the module unfit for use. */
void link_take_notes(LLVMModuleRef module, const clp_list *options, clp_list *notes);
/* Inserts the notes into the writer's output. */
void link_write_notes(const clp_list *notes, clp_buf *words);
/* Applies the notes in `words` to `module`, which was read from those words, and adds the options
 * that they record to `options`. */
void link_read_notes(clp_span words, LLVMModuleRef module, clp_list *options);

/* tested.c: the driver's macros that an object's sources tested. */

/* Stores the words in the module. */
void link_keep_tested(LLVMModuleRef module, const char *const *words, size_t count);
/* Moves the stored words from the module to `words`, without repeats. */
void link_take_tested(LLVMModuleRef module, clp_list *words);

/* options.c: one set of build options, from those of all the inputs. */

/* The inputs so far. The zero value has none. */
typedef struct {
    struct link_input *inputs;
    size_t count, capacity;
} link_options;

/* Moves the options that a module says it was compiled with from the module to `options`. */
void link_take_options(LLVMModuleRef module, clp_list *options);
/* Has a module that says nothing of its options say that it was compiled with these. */
void link_write_options(LLVMModuleRef module, const clp_list *options);
/* Records an input, before it is linked. `name` is for warnings, and must outlive `all`. */
void link_options_add(link_options *all, const char *name, LLVMModuleRef module,
                      const clp_list *options);
/* Adds the options that hold for the whole program to `merged`, and a line for each conflict to
 * `warnings`. There must be at least one input. */
void link_options_merge(const link_options *all, clp_list *merged, clp_list *warnings);
void link_options_free(link_options *all);
/* Keeps the optimiser away from a function whose object was built with -cl-opt-disable. */
void link_keep_unoptimised(LLVMValueRef function);

/* padding.c. Gives a value to the lane that pads a stored vector of three. */
void link_define_padding(LLVMModuleRef module);

#endif
