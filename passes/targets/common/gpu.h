/* What the targets that go through one of LLVM's GPU back ends share. */
#ifndef PASSES_GPU_H
#define PASSES_GPU_H

#include "ir/ir.h"

/* gpu.c. Gives kernels that calling convention and other functions C's, and inlines calls of
 * kernels. */
void gpu_set_conventions(LLVMModuleRef module, LLVMCallConv of_kernels);
/* gpu.c. Clang marks every call of OpenCL C as convergent, which forbids unrolling with a
 * remainder. An intrinsic says for itself whether it is. */
void gpu_drop_convergence(LLVMValueRef intrinsic);
/* gpu.c. Before a SPIR module's types are mapped: undoes choices among images and samplers, while
 * types still tell which values those are. The module may be replaced. */
bool gpu_leave_spir(LLVMModuleRef *module, clp_buf *error);
/* gpu.c. Replaces that constant cast with a plain null, in code and in initialisers. */
void gpu_fold_cast_of_null(LLVMModuleRef module, unsigned from, unsigned to);
/* gpu.c. Adds what no such target has, and the kernels that need another size of sub-group. */
void gpu_list_unsupported(LLVMModuleRef module, unsigned sub_group_size, clp_list *names);
/* gpu.c. Adds the functions that are called and have no body, but for those in `supplied`. */
void gpu_list_undefined(LLVMModuleRef module, const char *supplied, clp_list *names);

/* printf.c. A call of printf, told as C's printf would take it, with no vectors. */
typedef struct {
    void *user;
    void (*character)(void *user, char c);
    /* `value` is a pointer, a double, or an integer of 32 or 64 bits. `flags` has the width and the
     * precision too. The builder is before the call. */
    void (*conversion)(void *user, clp_span flags, char letter, LLVMValueRef value);
} printf_reader;
/* False unless the format is a literal. */
bool gpu_read_printf(LLVMValueRef call, const printf_reader *reader);
/* Hands each call of printf to `lower`, up to the first for which that fails. */
bool gpu_lower_printf(LLVMModuleRef module, bool (*lower)(LLVMValueRef call, clp_buf *error),
                      clp_buf *error);

#endif
