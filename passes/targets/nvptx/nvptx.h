/* From a module to PTX that NVIDIA's OpenCL driver loads. */
#ifndef PASSES_NVPTX_H
#define PASSES_NVPTX_H

#include "format/signature.h"
#include "targets/common/gpu.h"
#include "targets/common/target.h"

#include <llvm-c/TargetMachine.h>

#define NVPTX_TRIPLE "nvptx64-nvidia-nvcl"
#define NVPTX_REGISTERS_OPTION "-cl-nv-maxrregcount="
#define NVPTX_LEVEL_OPTION "-cl-nv-opt-level="
enum { NVPTX_CONSTANT = 4 }; /* the address space */

/* machine.c. These two are for the newest architecture that LLVM knows and that is no newer than
 * `sm`. */
void nvptx_add_clang_args(unsigned sm, clp_list *args);
LLVMTargetMachineRef nvptx_machine(LLVMModuleRef module, unsigned sm, bool rounds_exactly,
                                   bool is_relaxed);
bool nvptx_write(const target_code *code, LLVMModuleRef module, clp_buf *ptx, clp_buf *error);

/* What the driver supplies for printf. */
#define NVPTX_PRINTF "vprintf"

typedef enum { NVPTX_ASSEMBLED, NVPTX_REJECTED, NVPTX_NOT_RUN } nvptx_assembly;

/* ptxas.c. Runs that program for one architecture, such as "sm_90". */
nvptx_assembly nvptx_assemble(const target_code *code, const char *architecture, clp_span ptx,
                              clp_buf *cubin, clp_buf *error);
/* ptxas.c. Appends what `ptxas --help` prints. False when it cannot be run. */
bool nvptx_read_help(const target_options *o, clp_buf *help);
/* ptxas.c. Adds what it says of each kernel to the figures. With no architecture it chooses one. */
void nvptx_measure(target_code *code, const char *architecture, clp_span ptx);

/* library.c. Each links what the module uses of a library. Ours goes first, so that it takes the
 * place of libclc's functions. */
bool nvptx_link_own_library(LLVMModuleRef module, clp_buf *error);
bool nvptx_link_libclc(LLVMModuleRef module, clp_buf *error);
bool nvptx_has_libclc(void);

/* survey.c. For the target's row. */
void nvptx_survey(const target_options *o, clp_form form, target_offer *offer);

/* libdevice.c. After the other libraries: links the maths that ours leaves to one. `is_used` says
 * whether the module calls any. */
typedef struct {
    const char *libdevice; /* its path, or NULL for libclc */
    unsigned sm;
    bool is_relaxed, flushes_denormals, rounds_exactly;
} nvptx_maths;
bool nvptx_link_maths(LLVMModuleRef module, const nvptx_maths *maths, bool *is_used,
                      clp_buf *error);
/* libdevice.c. A function of libdevice that the module calls and does not define, or NULL. */
const char *nvptx_wanted_of_libdevice(LLVMModuleRef module);

/* lanes.c. Defines the declared maths on vectors by that on scalars. False when there is none. */
enum { NVPTX_MOST_LANES = 16 };
bool nvptx_split_maths(LLVMModuleRef module);
/* lanes.c. Gives a declared builtin a body that will be inlined, and a builder at its start. */
LLVMBuilderRef nvptx_start_builtin(LLVMValueRef declaration);

/* conversions.c. Defines the declared builtins that round or saturate, or that load or store
 * halves. */
void nvptx_define_conversions(LLVMModuleRef module);
/* conversions.c. Rounds a scalar as a builtin's name says. `type` may be the integer that holds a
 * half's bits. */
LLVMValueRef nvptx_round_to_real(LLVMBuilderRef b, const char *name, LLVMValueRef x, bool is_signed,
                                 LLVMTypeRef type);

/* instruction.c. Builds a PTX instruction that has no effects, such as "cvt.rn.f32.f64". */
LLVMValueRef nvptx_instruction(LLVMBuilderRef b, const char *name, LLVMTypeRef result,
                               LLVMValueRef *operands, unsigned count);
/* instruction.c. Builds PTX that has effects, and no operands. */
LLVMValueRef nvptx_statement(LLVMBuilderRef b, const char *text);
/* instruction.c. Passes an integer or a vector of them through a move, which ptxas drops. LLVM
 * knows nothing of the result. */
LLVMValueRef nvptx_hide(LLVMBuilderRef b, LLVMValueRef value);
/* instruction.c. Whether its integers fill one register, or two. */
bool nvptx_can_hide(LLVMValueRef value);

/* retarget.c. Gives a SPIR module NVPTX's types and names. That may replace the module. */
bool nvptx_retarget(LLVMModuleRef *module, clp_buf *error);

/* functions.c. Sets the calling conventions, and what kernels require. */
void nvptx_mark_kernels(LLVMModuleRef module);
/* functions.c. Makes the attributes of linked functions and calls right for the back end. */
void nvptx_set_attributes(LLVMModuleRef module, bool flushes_denormals);
/* functions.c. Lets no kernel have more registers than that. */
void nvptx_limit_registers(LLVMModuleRef module, unsigned count);
/* functions.c. Tells the back end a fact about a kernel. */
void nvptx_annotate(LLVMValueRef kernel, const char *key, uint64_t value);
/* functions.c. The size of the arguments of the kernel that has the most. */
uint64_t nvptx_most_parameter_bytes(LLVMModuleRef module);

/* images.c. Lowers what it can of the calls on images and samplers. */
void nvptx_lower_images(LLVMModuleRef module);

/* images.c. Whether the driver has images of that argument's kind. */
bool nvptx_takes_image(const clp_argument *image);

/* printf.c. Turns each printf into the driver's vprintf. It needs constant formats. */
bool nvptx_lower_printf(LLVMModuleRef module, clp_buf *error);

/* late.c */
spec_builder nvptx_build_late;

#endif
