/* The target for NVIDIA's GPUs: from a module to PTX that NVIDIA's OpenCL driver loads. target.c
 * has the steps, and this header declares what they call. A module goes through these:
 *
 * 1. Its builtins get bodies, since the driver supplies none but vprintf. Some are built as IR
 *    (bodies.h), some are linked from the device library, which is the OpenCL C in device/, and the
 *    rest come from libclc and from the CUDA toolkit's libdevice.
 * 2. After the optimiser, refuse.c refuses what PTX cannot hold.
 * 3. LLVM's NVPTX back end writes PTX, with the mends of mends.h for its faults.
 * 4. For a cubin, NVIDIA's assembler, ptxas, assembles the PTX.
 *
 * A parameter `sm` is the number of an architecture: 90 for sm_90. */
#ifndef PASSES_NVPTX_H
#define PASSES_NVPTX_H

#include "format/signature.h"
#include "targets/common/gpu.h"
#include "targets/common/target.h"

#include <llvm-c/TargetMachine.h>

#define NVPTX_TRIPLE "nvptx64-nvidia-nvcl"
#define NVPTX_REGISTERS_OPTION "-cl-nv-maxrregcount="
#define NVPTX_LEVEL_OPTION "-cl-nv-opt-level="
/* The function that the driver supplies for printf. */
#define NVPTX_PRINTF "vprintf"

enum { NVPTX_FORMS = CLP_FORM_BIT(CLP_PTX) | CLP_FORM_BIT(CLP_CUBIN) };

/* The address spaces whose numbers differ from SPIR's. Private pointers are generic ones here. */
enum { NVPTX_GENERIC = 0, NVPTX_CONSTANT = 4 };

/* The lanes of OpenCL C's longest vector. Builtins on longer vectors get no bodies. */
enum { NVPTX_MOST_LANES = 16 };

/* The most bytes that one load or store moves. */
enum { NVPTX_WIDEST_ACCESS = 16 };

/* The limit on the size of a kernel's arguments before PTX 8.1, which raised it for sm_70 and
 * later. */
enum { NVPTX_OLD_PARAMETER_BYTES = 4352 };

/* machine.c: LLVM's back end. */

/* The oldest architecture among the values of --arch, or with none the oldest that clpipe serves.
 * One PTX is written for them all, since newer GPUs run the PTX of older ones. */
unsigned nvptx_oldest_sm(const clp_list *arches);
/* These two compile for the newest architecture that is known to every LLVM and no newer than `sm`.
 */
void nvptx_add_clang_args(unsigned sm, clp_list *args);
LLVMTargetMachineRef nvptx_machine(LLVMModuleRef module, unsigned sm, bool rounds_exactly,
                                   bool is_relaxed);
/* Appends the mended PTX of `module`. The back end changes the module as it goes. */
bool nvptx_write(const target_code *code, LLVMModuleRef module, clp_buf *ptx, clp_buf *error);

/* ptxas.c: NVIDIA's assembler. */

typedef enum {
    NVPTX_ASSEMBLED,
    NVPTX_REJECTED, /* ptxas ran, and failed on this PTX */
    NVPTX_NOT_RUN,  /* ptxas could not start, or a signal or a limit stopped it */
} nvptx_assembly;

/* Appends the cubin for one architecture, such as "sm_90". */
nvptx_assembly nvptx_assemble(const target_code *code, const char *architecture, clp_span ptx,
                              clp_buf *cubin, clp_buf *error);
/* Appends what `ptxas --help` prints. False when ptxas cannot be run. */
bool nvptx_read_help(const target_options *o, clp_buf *help);
/* Adds each kernel's registers and memory, as ptxas reports them, to the figures of `code`. If
 * `architecture` is NULL, ptxas takes its default. */
void nvptx_measure(target_code *code, const char *architecture, clp_span ptx);

/* library.c: the libraries of builtins that are installed with clpipe. */

/* Each links the functions that the module uses. The device library must be linked first, so that
 * its functions take the place of libclc's. */
bool nvptx_link_own_library(LLVMModuleRef module, clp_buf *error);
bool nvptx_link_libclc(LLVMModuleRef module, clp_buf *error);
bool nvptx_has_libclc(void);

/* libdevice.c: the library for sin, pow and the like. */

/* Which library to use, and how the build options want the maths done. */
typedef struct {
    const char *libdevice; /* its path, or NULL for libclc */
    unsigned sm;
    bool is_relaxed, flushes_denormals, rounds_exactly;
} nvptx_maths;

/* Runs after the two links above, and links the functions that device/maths.cl calls. Sets
 * `is_used` to whether the module calls any. */
bool nvptx_link_maths(LLVMModuleRef module, const nvptx_maths *maths, bool *is_used,
                      clp_buf *error);
/* The name of a function of libdevice that the module calls and does not define, or NULL. */
const char *nvptx_wanted_of_libdevice(LLVMModuleRef module);

/* instruction.c: inline PTX. */

/* Builds PTX that has no effects. In `text`, $0 is the result, and the operands follow from $1. */
LLVMValueRef nvptx_pure_text(LLVMBuilderRef b, const char *text, LLVMTypeRef result,
                             LLVMValueRef *operands, unsigned count);
/* Builds an instruction that has no effects. `name` is its opcode, such as "cvt.rn.f32.f64". */
LLVMValueRef nvptx_instruction(LLVMBuilderRef b, const char *name, LLVMTypeRef result,
                               LLVMValueRef *operands, unsigned count);
/* Builds PTX that has effects, and neither operands nor a result. */
LLVMValueRef nvptx_statement(LLVMBuilderRef b, const char *text);
/* Whether nvptx_hide takes the value: an integer of 16, 32 or 64 bits, a vector of such integers,
 * or one integer of 128 bits. */
bool nvptx_can_hide(LLVMValueRef value);
/* Passes the value through an inline move, so that LLVM knows nothing of the result. This costs
 * nothing, since ptxas drops the move. */
LLVMValueRef nvptx_hide(LLVMBuilderRef b, LLVMValueRef value);

/* functions.c: attributes of kernels and other functions. */

/* Sets the calling conventions and the required sizes of groups, and inlines calls of kernels. */
void nvptx_mark_kernels(LLVMModuleRef module);
/* After the libraries are linked: gives functions and calls the attributes that the back end needs.
 */
void nvptx_set_attributes(LLVMModuleRef module, bool flushes_denormals);
/* Lets no kernel use more than `count` registers for each work-item. It comes before
 * nvptx_mark_kernels. */
void nvptx_limit_registers(LLVMModuleRef module, unsigned count);
/* These two are for one kernel, after nvptx_mark_kernels. */
bool nvptx_has_register_limit(LLVMValueRef kernel);
void nvptx_set_register_limit(LLVMValueRef kernel, unsigned count);
/* Tells the back end a property of a kernel, by an entry in the module's nvvm.annotations. */
void nvptx_annotate(LLVMValueRef kernel, const char *key, uint64_t value);
/* The greatest size that the arguments of one kernel have together. */
uint64_t nvptx_most_parameter_bytes(LLVMModuleRef module);

/* images.c: images and samplers. */

/* Turns calls of image builtins into instructions. A call that has no such instruction stays, and
 * is refused later as an undefined function. */
void nvptx_lower_images(LLVMModuleRef module);
/* Whether the driver takes an image of this argument's kind and access. */
bool nvptx_takes_image(const clp_argument *image);

/* printf.c. Turns each printf into the driver's vprintf. It fails unless formats are literals. */
bool nvptx_lower_printf(LLVMModuleRef module, clp_buf *error);

/* These fill the target's row, whose type says what they do. Each is in the file of its name. */
void nvptx_survey(const target_options *o, clp_form form, target_offer *offer);
bool nvptx_retarget(LLVMModuleRef *module, clp_buf *error);
spec_builder nvptx_build_late;
target_step nvptx_refuse;

#endif
