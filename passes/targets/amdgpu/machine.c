/* LLVM's AMDGPU back end, and the processors that it knows. */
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

static bool check_processor(const char *name, clp_buf *error)
{
    clp_list known = {0};
    amdgpu_list_gpus(&known);
    bool is_known = clp_list_has(&known, name);
    clp_suggestion nearest = {.typed = name};
    for (size_t i = 0; !is_known && i < known.count; i++)
        clp_suggest(&nearest, known.items[i]);
    if (!is_known)
        clp_fail(error, "LLVM %s cannot compile for %s, which may need a clpipe with a newer LLVM",
                 seam_llvm_version(), name);
    if (nearest.best)
        clp_fail(error, "; did you mean '%s'?", nearest.best);
    if (!is_known)
        clp_fail(error, " ('clpipe targets' lists the names)");
    clp_list_free(&known);
    return is_known;
}

bool amdgpu_find_gpu(const target_options *o, const char *name, amdgpu_gpu *gpu, clp_buf *error)
{
    *gpu = (amdgpu_gpu){0};
    clp_amd_read_target(name, &gpu->id); /* the spelling was checked with the options */
    if (!check_processor(gpu->id.processor, error))
        return false;
    seam_amdgpu_find(gpu->id.processor, &gpu->processor);
    const seam_amdgpu_processor *p = &gpu->processor;
    gpu->wave_size = p->has_wave32 && !clp_list_has(o->flags, AMDGPU_WAVE64_FLAG) ? 32 : 64;
    /* As AMD's compiler does, where keeping them would be slow. */
    gpu->flushes_denormals =
        !p->has_fast_denormals || clp_list_has(o->build, "-cl-denorms-are-zero");
    char *end = gpu->features + sprintf(gpu->features, "+wavefrontsize%u", gpu->wave_size);
    const bool has_mode[] = {[CLP_AMD_SRAMECC] = p->has_sramecc, [CLP_AMD_XNACK] = p->has_xnack};
    for (size_t i = 0; i < CLP_AMD_MODE_COUNT; i++) {
        if (gpu->id.modes[i] && !has_mode[i])
            return clp_fail(error, "%s has no setting '%s'", gpu->id.processor, CLP_AMD_MODES[i]);
        if (gpu->id.modes[i])
            end += sprintf(end, ",%c%s", gpu->id.modes[i], CLP_AMD_MODES[i]);
    }
    return true;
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

/* The back end reports a passed limit this way, and then goes on to write a useless file. */
static void keep_first_error(LLVMDiagnosticInfoRef info, void *error)
{
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError || ((clp_buf *)error)->size)
        return;
    char *text = LLVMGetDiagInfoDescription(info);
    const char *cause = clp_after(text, "<unknown>:0:0: ");
    cause = cause ? cause : text;
    clp_buf_add(error, cause, strcspn(cause, "\n"));
    LLVMDisposeMessage(text);
}

bool amdgpu_write(const target_code *code, LLVMModuleRef module, LLVMCodeGenFileType type,
                  clp_buf *out, clp_buf *error)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMDiagnosticHandler handler = LLVMContextGetDiagnosticHandler(context);
    void *user = LLVMContextGetDiagnosticContext(context);
    LLVMContextSetDiagnosticHandler(context, keep_first_error, error);
    gpu_write(code, module, type, AMDGPU_MENDS, out, error);
    LLVMContextSetDiagnosticHandler(context, handler, user);
    return !error->size;
}
