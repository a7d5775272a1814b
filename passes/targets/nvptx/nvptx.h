/* From a SPIR module to PTX that NVIDIA's OpenCL driver loads. */
#ifndef PASSES_NVPTX_H
#define PASSES_NVPTX_H

#include "ir/ir.h"

#include <llvm-c/TargetMachine.h>

/* machine.c. For the newest architecture that LLVM knows and that is no newer than `sm`. */
LLVMTargetMachineRef nvptx_machine(unsigned sm, bool rounds_exactly);
bool nvptx_write(LLVMTargetMachineRef machine, LLVMModuleRef module, clp_buf *ptx, clp_buf *error);

/* What the driver supplies for printf, and what device/images.cl leaves for images.c to lower. */
#define NVPTX_PRINTF "vprintf"
#define NVPTX_SURFACE_STORE "__surface_store"

/* ptxas.c. Runs that program for one architecture, such as "sm_90". */
bool nvptx_assemble(const char *ptxas, const char *architecture, clp_span ptx, clp_buf *cubin,
                    clp_buf *error);

/* library.c. Links in what the module uses of a bitcode file, which is otherwise left unread. */
bool nvptx_link_library(LLVMModuleRef module, const char *path, clp_buf *error);

/* retarget.c. A copy of the module for NVPTX, in `context`. It spoils the original. */
LLVMModuleRef nvptx_retarget(LLVMModuleRef module, LLVMTargetMachineRef machine,
                             LLVMContextRef context, clp_buf *error);
/* retarget.c. Makes the attributes of linked functions and calls right for the back end. */
void nvptx_set_attributes(LLVMModuleRef module, bool flushes_denormals);

/* retarget.c. Tells the back end a fact about a kernel. */
void nvptx_annotate(LLVMValueRef kernel, const char *key, uint64_t value);

/* images.c. Before retargeting: lowers what it can of the calls on images and samplers. */
bool nvptx_lower_images(LLVMModuleRef module, clp_buf *error);

/* printf.c. Turns each printf into the driver's vprintf. It needs constant formats. */
bool nvptx_lower_printf(LLVMModuleRef module, clp_buf *error);

#endif
