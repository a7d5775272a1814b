/* Reading and making metadata nodes. Readers give NULL or 0 for what is not there. */
#ifndef PASSES_METADATA_H
#define PASSES_METADATA_H

#include "ir/ir.h"

unsigned md_kind(LLVMContextRef context, const char *name);
/* The node attached to a function under `name`. */
LLVMValueRef md_of_function(LLVMValueRef function, const char *name);
/* The nodes of the module's named metadata. */
ir_values md_of_module(LLVMModuleRef module, const char *name);

unsigned md_count(LLVMValueRef node);
LLVMValueRef md_operand(LLVMValueRef node, unsigned index);
/* Never NULL: "" when the operand is no string. */
const char *md_text(LLVMValueRef node, unsigned index);
uint64_t md_number(LLVMValueRef node, unsigned index);

LLVMValueRef md_string(LLVMContextRef context, const char *text);
/* A node of constants, strings, functions and other nodes. */
LLVMValueRef md_node(LLVMContextRef context, LLVMValueRef *operands, size_t count);

/* The OpenCL C version that the module was written in, as 120 or 300. */
unsigned md_opencl_version(LLVMModuleRef module);
/* Makes `version` the only one under `name`; linking leaves one for each input. */
void md_set_version(LLVMModuleRef module, const char *name, unsigned version);

#endif
