/* Reading and making metadata, in which IR keeps what OpenCL knows of a kernel and a program:
 *
 *   define spir_kernel void @k(...) !reqd_work_group_size !0
 *   !0 = !{i32 64, i32 1, i32 1}
 *
 * Input may lack any node, or have one of another shape. So the readers accept NULL and any index,
 * and give NULL, 0 or "" for what is not there. Calls can be chained with no checks between. */
#ifndef PASSES_METADATA_H
#define PASSES_METADATA_H

#include "ir/ir.h"

/* LLVM's number for a kind of attached metadata, such as "llvm.loop". */
unsigned md_kind(LLVMContextRef context, const char *name);
/* The node that is attached to a function under `name`. */
LLVMValueRef md_of_function(LLVMValueRef function, const char *name);
/* Attaches a node to a function under `name`, in the place of any that is there. */
void md_attach(LLVMValueRef function, const char *name, LLVMValueRef node);
/* Attaches a node of `count` numbers, of 32 bits each. */
void md_attach_numbers(LLVMValueRef function, const char *name, const uint64_t *numbers,
                       size_t count);
/* The nodes that the module lists under `name`. The caller frees the list. */
ir_values md_of_module(LLVMModuleRef module, const char *name);

/* The number of a node's operands. */
unsigned md_count(LLVMValueRef node);
LLVMValueRef md_operand(LLVMValueRef node, unsigned index);
/* The operand as a string. It is never NULL. */
const char *md_text(LLVMValueRef node, unsigned index);
/* The operand as an unsigned integer. */
uint64_t md_number(LLVMValueRef node, unsigned index);

LLVMValueRef md_string(LLVMContextRef context, const char *text);
/* Makes a node. An operand may be a constant, a string, a function, another node, or NULL. */
LLVMValueRef md_node(LLVMContextRef context, LLVMValueRef *operands, size_t count);
/* Adds a node to the module's metadata `name`, with each of the words that starts with `prefix`. */
void md_add_words(LLVMModuleRef module, const char *name, const clp_list *words,
                  const char *prefix);

/* The version of OpenCL C that the module was written in, as 120 for 1.2. For a linked module it is
 * the highest of the inputs' versions, and for a module that names none it is 120. */
unsigned md_opencl_version(LLVMModuleRef module);
/* Makes `version`, written as 120, the only entry under `name`. Linking leaves an entry there for
 * each input. */
void md_set_version(LLVMModuleRef module, const char *name, unsigned version);

#endif
