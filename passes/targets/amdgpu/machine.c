/* Sets up and runs LLVM's AMDGPU back end. It turns a name such as "gfx90a:xnack+" into the
 * processor and the features that LLVM and Clang take, and explains a name that this LLVM lacks. */
#include "base/suggest.h"
#include "ir/metadata.h"
#include "targets/amdgpu/amdgpu.h"
#include "targets/amdgpu/mends.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

enum { OLDEST_GENERATION = 7 }; /* the first with the generic addresses that ROCm needs */

void amdgpu_list_gpus(clp_list *names)
{
    clp_buf text = {0};
    clp_list all = {0};
    seam_amdgpu_list(ir_writer(&text));
    clp_list_split(&all, clp_buf_str(&text), " ");
    for (size_t i = 0; i < all.count; i++) {
        clp_amd_target id;
        seam_amdgpu_processor processor;
        if (clp_amd_read_target(all.items[i], &id) && seam_amdgpu_find(id.processor, &processor) &&
            processor.generation >= OLDEST_GENERATION)
            clp_list_add(names, all.items[i]);
    }
    clp_list_free(&all);
    clp_buf_free(&text);
}

static void explain_unknown(const char *name, const clp_list *known, clp_buf *error)
{
    clp_suggestion nearest = {.typed = name};
    for (size_t i = 0; i < known->count; i++)
        clp_suggest(&nearest, known->items[i]);
    clp_fail(error, "LLVM %s cannot compile for %s, which may need a clpipe with a newer LLVM",
             seam_llvm_version(), name);
    if (nearest.best)
        clp_fail(error, "; did you mean '%s'?", nearest.best);
    clp_fail(error, " ('clpipe targets' lists the names)");
}

static bool check_processor(const char *name, clp_buf *error)
{
    clp_list known = {0};
    amdgpu_list_gpus(&known);
    bool is_known = clp_list_has(&known, name);
    if (!is_known)
        explain_unknown(name, &known, error);
    clp_list_free(&known);
    return is_known;
}

/* Spells the size of waves, and each mode that the name sets, as "+wavefrontsize64,-xnack". Fails
 * for a mode that the processor lacks. */
static bool spell_features(amdgpu_gpu *gpu, clp_buf *error)
{
    const bool has_mode[] = {
        [CLP_AMD_SRAMECC] = gpu->processor.has_sramecc, [CLP_AMD_XNACK] = gpu->processor.has_xnack};
    char *end = gpu->features;
    end += sprintf(end, "+wavefrontsize%u", gpu->wave_size);
    for (size_t i = 0; i < CLP_AMD_MODE_COUNT; i++) {
        char sign = gpu->id.modes[i];
        if (!sign)
            continue;
        if (!has_mode[i])
            return clp_fail(error, "%s has no setting '%s'", gpu->id.processor, CLP_AMD_MODES[i]);
        end += sprintf(end, ",%c%s", sign, CLP_AMD_MODES[i]);
    }
    CLP_ASSERT(end < gpu->features + sizeof gpu->features);
    return true;
}

bool amdgpu_find_gpu(const target_options *options, const char *name, amdgpu_gpu *gpu,
                     clp_buf *error)
{
    *gpu = (amdgpu_gpu){0};
    clp_amd_read_target(name, &gpu->id); /* the spelling was checked with the options */
    if (!check_processor(gpu->id.processor, error))
        return false;
    seam_amdgpu_find(gpu->id.processor, &gpu->processor);
    bool uses_wave32 =
        gpu->processor.has_wave32 && !clp_list_has(options->flags, AMDGPU_WAVE64_FLAG);
    gpu->wave_size = uses_wave32 ? 32 : 64;
    /* AMD's own compiler also flushes denormals on the GPUs where keeping them is slow. */
    gpu->flushes_denormals =
        !gpu->processor.has_fast_denormals || clp_list_has(options->build, "-cl-denorms-are-zero");
    return spell_features(gpu, error);
}

void amdgpu_add_clang_args(const amdgpu_gpu *gpu, clp_list *args)
{
    clp_list features = {0};
    clp_list_split(args, "-triple " AMDGPU_TRIPLE " -target-cpu", " ");
    clp_list_add(args, gpu->id.processor);
    clp_list_split(&features, gpu->features, ",");
    for (size_t i = 0; i < features.count; i++) {
        clp_list_add(args, "-target-feature");
        clp_list_add(args, features.items[i]);
    }
    clp_list_addf(args, "-mcode-object-version=%d", AMDGPU_OBJECT_VERSION / 100);
    clp_list_free(&features);
}

static void set_object_version(LLVMModuleRef module)
{
    const char *flag = seam_amdgpu_version_flag();
    if (flag && !LLVMGetModuleFlag(module, flag, strlen(flag)))
        LLVMAddModuleFlag(
            module, LLVMModuleFlagBehaviorError, flag, strlen(flag),
            LLVMValueAsMetadata(ir_i32(LLVMGetModuleContext(module), AMDGPU_OBJECT_VERSION)));
}

LLVMTargetMachineRef amdgpu_set_machine(LLVMModuleRef module, const amdgpu_gpu *gpu)
{
    LLVMTargetRef target;
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser(); /* for inline assembly */
    LLVMGetTargetFromTriple(AMDGPU_TRIPLE, &target, NULL);
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, AMDGPU_TRIPLE, gpu->id.processor, gpu->features,
                                LLVMCodeGenLevelAggressive, LLVMRelocPIC, LLVMCodeModelDefault);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(module, AMDGPU_TRIPLE);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    set_object_version(module);
    return machine;
}

/* The assembler's message is "<inline asm>:LINE:COLUMN: CAUSE", with the text at fault on a line of
 * its own. That place is in no file of the user's, so the text is quoted instead. */
static void describe_assembly_error(const char *place, clp_buf *error)
{
    const char *cause = place + strspn(place, "0123456789: ");
    int cause_length = (int)strcspn(cause, "\n");
    const char *code = cause + cause_length;
    code += strspn(code, "\n\t ");
    clp_buf_printf(error, "in the inline assembly '%.*s': %.*s", (int)strcspn(code, "\n"), code,
                   cause_length, cause);
}

/* The back end reports a passed limit only as a diagnostic, and then goes on to write a useless
 * file. This handler keeps the first line of the first error, in the buffer `user`. */
static void keep_first_error(LLVMDiagnosticInfoRef info, void *user)
{
    clp_buf *error = user;
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError || error->size)
        return;
    char *text = LLVMGetDiagInfoDescription(info);
    const char *cause = clp_after(text, "<unknown>:0:0: ");
    if (!cause)
        cause = text;
    const char *place = clp_after(cause, "<inline asm>:");
    if (place)
        describe_assembly_error(place, error);
    else
        clp_buf_add(error, cause, strcspn(cause, "\n"));
    LLVMDisposeMessage(text);
}

bool amdgpu_write(const target_code *code, LLVMModuleRef module, LLVMCodeGenFileType type,
                  clp_buf *out, clp_buf *error)
{
    CLP_ASSERT(error->size == 0);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMDiagnosticHandler handler = LLVMContextGetDiagnosticHandler(context);
    void *user = LLVMContextGetDiagnosticContext(context);
    LLVMContextSetDiagnosticHandler(context, keep_first_error, error);
    gpu_write(code, module, type, AMDGPU_MENDS, out, error);
    LLVMContextSetDiagnosticHandler(context, handler, user);
    return !error->size;
}
