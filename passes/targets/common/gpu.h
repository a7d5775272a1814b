/* Steps that NVIDIA's and AMD's targets both need, since each goes through one of LLVM's GPU back
 * ends: leaving SPIR's conventions, listing what a GPU cannot run, and reading calls of printf. */
#ifndef PASSES_GPU_H
#define PASSES_GPU_H

#include "ir/ir.h"

/* gpu.c */

/* Gives kernels the calling convention `of_kernels` and other functions that of C, and inlines
 * calls of kernels. */
void gpu_set_conventions(LLVMModuleRef module, LLVMCallConv of_kernels);
/* Takes `convergent` from the calls of an intrinsic, whose declaration says whether it is so. Clang
 * marks every call in OpenCL C as convergent, which forbids unrolling with a remainder. */
void gpu_drop_convergence(LLVMValueRef intrinsic);
/* Prepares a SPIR module to have its types mapped. It undoes choices among images and samplers,
 * while types still tell which values those are, and makes the pointers opaque. `*module` may be
 * replaced. */
bool gpu_leave_spir(LLVMModuleRef *module, clp_buf *error);
/* Replaces the constant cast of a null between two address spaces with a plain null, in code and in
 * initialisers. */
void gpu_fold_cast_of_null(LLVMModuleRef module, unsigned from, unsigned to);
/* Adds a phrase for each thing in the module that neither target supports: constructors of global
 * objects, and kernels that require a size of sub-group other than `sub_group_size`. */
void gpu_list_unsupported(LLVMModuleRef module, unsigned sub_group_size, clp_list *names);
/* Adds the functions that are called and have no body, except those in `supplied`, which has names
 * with spaces between. */
void gpu_list_undefined(LLVMModuleRef module, const char *supplied, clp_list *names);

/* printf.c */

/* Receives a call of printf piece by piece, as C's printf would take it, with no vectors. */
typedef struct {
    void *user;
    /* Gets each character that is printed as it is. */
    void (*character)(void *user, char c);
    /* Gets each conversion. `value` is a pointer, a double, or an integer of 32 or 64 bits. `flags`
     * has the width and the precision too. The builder stands before the call. */
    void (*conversion)(void *user, clp_span flags, char letter, LLVMValueRef value);
} printf_reader;
/* Hands the call's pieces to `reader`. Returns false unless the format is a string literal. */
bool gpu_read_printf(LLVMValueRef call, const printf_reader *reader);
/* Hands each call of printf to `lower`, and stops at the first failure. */
bool gpu_lower_printf(LLVMModuleRef module, bool (*lower)(LLVMValueRef call, clp_buf *error),
                      clp_buf *error);

#endif
