/* Rewrites whatever an optimiser may produce into what SPIR and OpenCL's SPIR-V allow.
 *
 * Each step is a file of the same name. legalise.c lists them in order. A step that meets
 * something it cannot express appends the instruction to `error` and returns false. */
#ifndef PASSES_LEGALISE_H
#define PASSES_LEGALISE_H

#include "ir/named_pass.h"

extern const named_pass LEGALISE_PASSES[];
/* Runs them all. */
bool legalise(LLVMModuleRef module, clp_buf *error);

/* Steps over the module. */
bool legalise_functions(LLVMModuleRef module, clp_buf *error);
void legalise_locals(LLVMModuleRef module);
void legalise_triples(LLVMModuleRef module);
void legalise_three_halves(LLVMModuleRef module);
void legalise_overflows(LLVMModuleRef module);
bool legalise_intrinsics(LLVMModuleRef module, clp_buf *error);
bool legalise_globals(LLVMModuleRef module, clp_buf *error);
bool legalise_samplers(LLVMModuleRef module, clp_buf *error);

/* globals.c. For a target that gives constant memory another number. */
bool legalise_globals_into(LLVMModuleRef module, unsigned constant_space, clp_buf *error);

/* intrinsics.c. Only those that a GPU has no exact instruction for become builtins. */
void legalise_library_maths(LLVMModuleRef module);

/* printf.c. For the writers: widens the small vectors that printf gets. */
void legalise_printf_vectors(LLVMModuleRef module);
/* wide_calls.c. For the writers: splits calls of builtins with arguments of over 256 bits. */
void legalise_wide_calls(LLVMModuleRef module);
/* wide_calls.c. The same for llvm.fmuladd, which in SPIR-V is a builtin too. */
void legalise_wide_multiply_adds(LLVMModuleRef module);

/* Steps over one function with a body. */
bool legalise_arguments(LLVMValueRef function, clp_buf *error);
bool legalise_loops(LLVMValueRef function, clp_buf *error);
bool legalise_spaces(LLVMValueRef function, clp_buf *error);
bool legalise_freeze(LLVMValueRef function, clp_buf *error);
bool legalise_vectors(LLVMValueRef function, clp_buf *error);
bool legalise_integers(LLVMValueRef function, clp_buf *error);
bool legalise_booleans(LLVMValueRef function, clp_buf *error);
bool legalise_pointers(LLVMValueRef function, clp_buf *error);
bool legalise_images(LLVMValueRef function, clp_buf *error);
bool legalise_selects(LLVMValueRef function, clp_buf *error);
bool legalise_blocks(LLVMValueRef function, clp_buf *error);
void legalise_bounds(LLVMValueRef function);
void legalise_lifetimes(LLVMValueRef function);

/* An integer of other than 1, 8, 16, 32 or 64 bits. */
bool is_odd_integer(LLVMTypeRef type);
/* A vector of other than 2, 3, 4, 8 or 16 elements, or of pointers or odd integers. */
bool is_odd_vector(LLVMTypeRef type);
/* A typed pointer to something that OpenCL cannot keep in memory. */
bool is_odd_pointer(LLVMTypeRef type);

#endif
