/* From a module to PTX that NVIDIA's OpenCL driver loads. */
#ifndef PASSES_NVPTX_H
#define PASSES_NVPTX_H

#include "format/signature.h"
#include "ir/ir.h"

#include <llvm-c/TargetMachine.h>

#define NVPTX_TRIPLE "nvptx64-nvidia-nvcl"
enum { NVPTX_CONSTANT = 4 }; /* the address space */

/* machine.c. These two are for the newest architecture that LLVM knows and that is no newer than
 * `sm`. */
void nvptx_add_clang_args(unsigned sm, clp_list *args);
LLVMTargetMachineRef nvptx_machine(unsigned sm, bool rounds_exactly);
bool nvptx_write(LLVMTargetMachineRef machine, LLVMModuleRef module, clp_buf *ptx, clp_buf *error);

/* What the driver supplies for printf. */
#define NVPTX_PRINTF "vprintf"

typedef enum { NVPTX_ASSEMBLED, NVPTX_REJECTED, NVPTX_NOT_RUN } nvptx_assembly;

/* ptxas.c. Runs that program for one architecture, such as "sm_90". */
nvptx_assembly nvptx_assemble(const char *ptxas, const char *architecture, clp_span ptx,
                              clp_buf *cubin, clp_buf *error);

/* library.c. Each links what the module uses of a library. Ours goes first, so that it takes the
 * place of libclc's functions. */
bool nvptx_link_own_library(LLVMModuleRef module, clp_buf *error);
bool nvptx_link_libclc(LLVMModuleRef module, clp_buf *error);

/* retarget.c. Gives a SPIR module NVPTX's types and names. That may replace the module. */
bool nvptx_retarget(LLVMModuleRef *module, clp_buf *error);

/* functions.c. Sets the calling conventions, and what kernels require. */
void nvptx_mark_kernels(LLVMModuleRef module);
/* functions.c. Makes the attributes of linked functions and calls right for the back end. */
void nvptx_set_attributes(LLVMModuleRef module, bool flushes_denormals);
/* functions.c. Tells the back end a fact about a kernel. */
void nvptx_annotate(LLVMValueRef kernel, const char *key, uint64_t value);

/* images.c. Lowers what it can of the calls on images and samplers. */
void nvptx_lower_images(LLVMModuleRef module);

/* images.c. Whether the driver has images of that argument's kind. */
bool nvptx_takes_image(const clp_argument *image);

/* back_end.c */
void nvptx_wrap_addresses(LLVMModuleRef module);
void nvptx_drop_size_goals(LLVMModuleRef module);

/* printf.c. Turns each printf into the driver's vprintf. It needs constant formats. */
bool nvptx_lower_printf(LLVMModuleRef module, clp_buf *error);

#endif
