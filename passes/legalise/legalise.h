/* Rewrites whatever an optimiser may produce into what SPIR and OpenCL's SPIR-V allow.
 *
 * LLVM's optimiser expects a back end to follow it, and freely makes things that OpenCL lacks, such
 * as a 33-bit integer or a call of an intrinsic. Here a driver reads the IR instead. Some steps
 * also avoid valid shapes that particular drivers get wrong.
 *
 * The step legalise_NAME is in NAME.c, whose first comment says what it does and why. legalise.c
 * lists the steps in order. A step that has an `error` parameter may meet something that it cannot
 * express, and then appends the reason and returns false. */
#ifndef PASSES_LEGALISE_H
#define PASSES_LEGALISE_H

#include "ir/named_pass.h"

extern const named_pass LEGALISE_PASSES[];
/* Runs all of LEGALISE_PASSES. */
bool legalise(LLVMModuleRef module, clp_buf *error);

/* Steps over the module. */
void legalise_locals(LLVMModuleRef module);
bool legalise_functions(LLVMModuleRef module, clp_buf *error);
void legalise_triples(LLVMModuleRef module);
bool legalise_intrinsics(LLVMModuleRef module, clp_buf *error);
void legalise_three_halves(LLVMModuleRef module); /* halves.c */
void legalise_overflows(LLVMModuleRef module);
bool legalise_globals(LLVMModuleRef module, clp_buf *error);
bool legalise_samplers(LLVMModuleRef module, clp_buf *error);

/* Steps over one function, which must have a body. */
void legalise_arguments(LLVMValueRef function);
void legalise_loops(LLVMValueRef function);
void legalise_freeze(LLVMValueRef function);
void legalise_early_returns(LLVMValueRef function);
void legalise_spaces(LLVMValueRef function);
bool legalise_vectors(LLVMValueRef function, clp_buf *error);
bool legalise_integers(LLVMValueRef function, clp_buf *error);
void legalise_booleans(LLVMValueRef function);
bool legalise_pointers(LLVMValueRef function, clp_buf *error);
bool legalise_images(LLVMValueRef function, clp_buf *error);
void legalise_selects(LLVMValueRef function);
bool legalise_blocks(LLVMValueRef function, clp_buf *error);
void legalise_bounds(LLVMValueRef function);
void legalise_lifetimes(LLVMValueRef function);

/* The rest are not in the table. The targets and writers that need them run them. */

/* arguments.c. Has the function start by copying the struct of `type` that parameter `index` points
 * to, and then use the copy. */
void legalise_copy_argument(LLVMValueRef function, unsigned index, LLVMTypeRef type);
/* globals.c. legalise_globals, for a target that gives constant memory another number. */
bool legalise_globals_into(LLVMModuleRef module, unsigned constant_space, clp_buf *error);
/* intrinsics.c. For a GPU's back end: turns only those intrinsics into builtins for which a GPU has
 * no exact instruction, such as llvm.sin. */
void legalise_library_maths(LLVMModuleRef module);
/* printf.c. Widens the small vectors that printf gets. */
void legalise_printf_vectors(LLVMModuleRef module);
/* wide_calls.c. Splits the calls of builtins that have an argument of over 256 bits. */
void legalise_wide_calls(LLVMModuleRef module);
/* wide_calls.c. Does the same for llvm.fmuladd, which becomes a builtin in SPIR-V. */
void legalise_wide_multiply_adds(LLVMModuleRef module);

#endif
