/* AMD's target turns a module into a code object that ROCm's OpenCL driver loads. target.c has the
 * steps, and this header declares their parts: the GPU and its back end, ROCm's libraries of
 * builtins, what the driver expects of a kernel, and the linker. mends.h has the workarounds for
 * the back end's faults. */
#ifndef PASSES_AMDGPU_H
#define PASSES_AMDGPU_H

#include "seam/amdgpu.h"
#include "targets/common/gpu.h"
#include "targets/common/target.h"
#include "vendors/amd/target_id.h"

#define AMDGPU_TRIPLE "amdgcn-amd-amdhsa"
#define AMDGPU_WAVE64_FLAG "-mwavefrontsize64"
/* The address spaces that AMD numbers differently from SPIR. Global and local are the same. */
enum { AMDGPU_GENERIC = 0, AMDGPU_CONSTANT = 4, AMDGPU_PRIVATE = 5 };
/* The version of the code objects, in hundreds. Every ROCm from 4.1 on loads version 4. */
enum { AMDGPU_OBJECT_VERSION = 400 };

/* One architecture, as the options want it. */
typedef struct {
    clp_amd_target id;
    seam_amdgpu_processor processor;
    unsigned wave_size; /* the work-items that run in step, and make a sub-group: 32 or 64 */
    bool flushes_denormals;
    char features[64]; /* for LLVM, with commas between */
} amdgpu_gpu;

/* machine.c */

/* Fills `gpu` for an --arch value. Returns false, with the reason, unless this LLVM can compile for
 * it. */
bool amdgpu_find_gpu(const target_options *options, const char *name, amdgpu_gpu *gpu,
                     clp_buf *error);
/* Adds the names of the GPUs that this LLVM knows and that ROCm can use. */
void amdgpu_list_gpus(clp_list *names);
void amdgpu_add_clang_args(const amdgpu_gpu *gpu, clp_list *args);
/* Returns a new machine for the GPU, and gives the module that machine's triple and layout. */
LLVMTargetMachineRef amdgpu_set_machine(LLVMModuleRef module, const amdgpu_gpu *gpu);
/* Fills `out` with assembly or an object file. It fails where a kernel passes the GPU's limits.
 * Both buffers must be empty. */
bool amdgpu_write(const target_code *code, LLVMModuleRef module, LLVMCodeGenFileType type,
                  clp_buf *out, clp_buf *error);

/* functions.c */

/* Sets the calling conventions, and the sizes of groups that kernels allow. */
void amdgpu_mark_kernels(LLVMModuleRef module);
/* Appends features, such as "+one,-other", to the function's own, which they override. */
void amdgpu_add_features(LLVMValueRef function, const char *features);
/* Gives every function, also those from the libraries, the attributes of this GPU. */
void amdgpu_set_attributes(LLVMModuleRef module, const amdgpu_gpu *gpu);

/* groups.c. The first two make the code say whether its work-groups are whole, as
 * vendors/amd/groups.h reads it. */

/* Call this before the libraries are linked, since they have a version of OpenCL C of their own. */
void amdgpu_settle_language(LLVMModuleRef module, const clp_list *build);
/* Call this after --strip has run, since that drops comments. */
void amdgpu_comment_on_groups(LLVMModuleRef module, const clp_list *build);
/* Adds a reason to refuse the program, if it would see other sub-groups than its host does. */
void amdgpu_list_wide_sub_groups(LLVMModuleRef module, const amdgpu_gpu *gpu, clp_list *lacking);

/* nulls.c */

/* Whether `type` is a local or a private pointer, which have 32 bits on the GPU. `private_space` is
 * the number that private memory has in the module. */
bool amdgpu_is_narrow_pointer(LLVMTypeRef type, unsigned private_space);
/* Adds a reason to refuse the program, if Clang may have written 0 for a null pointer. */
void amdgpu_list_zeroed_pointers(LLVMModuleRef module, clp_list *lacking);

/* printf.c. Turns each printf into a record in the driver's buffer. */
bool amdgpu_lower_printf(LLVMModuleRef module, clp_buf *error);

/* library_faults.c. Run the first before the libraries are linked, and the second after. */
void amdgpu_mend_conversions(LLVMModuleRef module);
void amdgpu_let_builtins_wrap(LLVMValueRef function);

/* library.c */

/* Appends the folder of ROCm's libraries, or else says what to install. */
bool amdgpu_find_libraries(const clp_list *flags, clp_buf *folder, clp_buf *error);
/* Whether the libraries in `folder` are for that processor too, such as "gfx1030". */
bool amdgpu_libraries_know(const char *folder, const char *processor);
bool amdgpu_link_libraries(LLVMModuleRef module, const char *folder, const amdgpu_gpu *gpu,
                           const clp_list *build, clp_buf *error);

/* builtins.c */

/* Notes what each builtin of a SPIR module will be in AMD's address spaces. */
void amdgpu_note_spir_builtins(LLVMModuleRef module);
/* Makes each call of a builtin use the name and the types that `library` has for it. */
void amdgpu_bind_builtins(LLVMModuleRef module, LLVMModuleRef library);

/* retarget.c. Gives a SPIR module AMD's types and names. That may replace `*module`. */
bool amdgpu_retarget(LLVMModuleRef *module, clp_buf *error);

/* linker.c */

/* Appends the path of lld, or else says what to install. */
bool amdgpu_find_linker(const clp_list *flags, clp_buf *path, clp_buf *error);
/* Appends the code object that lld makes of an object file. `error` must be empty. */
bool amdgpu_link(const char *linker, clp_span object, clp_buf *out, clp_buf *error);

/* figures.c. Adds the figures that the assembly's metadata gives for each kernel. */
void amdgpu_read_figures(target_code *code, const char *architecture, const char *assembly);

#endif
