/* From a module to a code object that ROCm's OpenCL driver loads. */
#ifndef PASSES_AMDGPU_H
#define PASSES_AMDGPU_H

#include "seam/amdgpu.h"
#include "targets/common/gpu.h"
#include "targets/common/target.h"
#include "vendors/amd/target_id.h"

#define AMDGPU_TRIPLE "amdgcn-amd-amdhsa"
#define AMDGPU_WAVE64_FLAG "-mwavefrontsize64"
enum { AMDGPU_GENERIC = 0, AMDGPU_CONSTANT = 4, AMDGPU_PRIVATE = 5 };
/* Of code objects: every ROCm from 4.1 on loads it. */
enum { AMDGPU_OBJECT_VERSION = 400 };

/* One architecture, as the options want it. */
typedef struct {
    clp_amd_target id;
    seam_amdgpu_processor processor;
    unsigned wave_size;
    bool flushes_denormals;
    char features[64]; /* for LLVM, with commas between */
} amdgpu_gpu;

/* machine.c. False, with the reason, unless this LLVM can compile for `name`. */
bool amdgpu_find_gpu(const target_options *o, const char *name, amdgpu_gpu *gpu, clp_buf *error);
/* machine.c. The names that this LLVM knows. */
void amdgpu_list_gpus(clp_list *names);
void amdgpu_add_clang_args(const amdgpu_gpu *gpu, clp_list *args);
/* machine.c. Makes the module one for the machine that it returns. */
LLVMTargetMachineRef amdgpu_set_machine(LLVMModuleRef module, const amdgpu_gpu *gpu);
/* machine.c. Appends assembly or an object file. It fails where a kernel passes the GPU's limits.
 */
bool amdgpu_write(const target_code *code, LLVMModuleRef module, LLVMCodeGenFileType type,
                  clp_buf *out, clp_buf *error);

/* functions.c. Sets the calling conventions, and the sizes of groups that kernels allow. */
void amdgpu_mark_kernels(LLVMModuleRef module);
/* functions.c. Such as "+one,-other", which override what it has. */
void amdgpu_add_features(LLVMValueRef function, const char *features);
/* functions.c. Makes every function, linked ones too, one for this GPU. */
void amdgpu_set_attributes(LLVMModuleRef module, const amdgpu_gpu *gpu);

/* groups.c. These two make the code say whether its work-groups are whole, as vendors/amd/groups.h
 * reads it. The first comes before the libraries, which have a language of their own. The second
 * comes after --strip, which drops comments. */
void amdgpu_settle_language(LLVMModuleRef module, const clp_list *build);
void amdgpu_comment_on_groups(LLVMModuleRef module, const clp_list *build);
/* groups.c. Adds a reason where the program would see other sub-groups than its host. */
void amdgpu_list_wide_sub_groups(LLVMModuleRef module, const amdgpu_gpu *gpu, clp_list *lacking);

/* nulls.c. Adds a reason where Clang may have written 0 for a null pointer. */
void amdgpu_list_zeroed_pointers(LLVMModuleRef module, clp_list *lacking);

/* printf.c. Turns each printf into a record in the driver's buffer. */
bool amdgpu_lower_printf(LLVMModuleRef module, clp_buf *error);

/* library_faults.c. The first comes before the libraries are linked, and the second after. */
void amdgpu_mend_conversions(LLVMModuleRef module);
void amdgpu_let_builtins_wrap(LLVMValueRef function);

/* library.c. Appends the folder of ROCm's libraries, or else says what to install. */
bool amdgpu_find_libraries(const clp_list *flags, clp_buf *folder, clp_buf *error);
bool amdgpu_libraries_know(const char *folder, const char *processor);
bool amdgpu_link_libraries(LLVMModuleRef module, const char *folder, const amdgpu_gpu *gpu,
                           const clp_list *build, clp_buf *error);

/* builtins.c. Notes what each builtin of a SPIR module will be in AMD's address spaces. */
void amdgpu_note_spir_builtins(LLVMModuleRef module);
/* builtins.c. Makes each call of a builtin one by the library's name and types. */
void amdgpu_bind_builtins(LLVMModuleRef module, LLVMModuleRef library);

/* retarget.c. Gives a SPIR module AMD's types and names. That may replace the module. */
bool amdgpu_retarget(LLVMModuleRef *module, clp_buf *error);

/* linker.c. Appends the path of lld, or else says what to install. */
bool amdgpu_find_linker(const clp_list *flags, clp_buf *path, clp_buf *error);
/* linker.c. Makes a code object of an object file. */
bool amdgpu_link(const char *linker, clp_span object, clp_buf *out, clp_buf *error);

/* figures.c. Adds what the metadata of the assembly says of each kernel. */
void amdgpu_read_figures(target_code *code, const char *architecture, const char *assembly);

#endif
