/* LLVM's NVPTX back end. */
#include "seam/support.h"
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>

/* Each with the first version of PTX that has it. Newer GPUs run the PTX of older ones. */
static const struct {
    unsigned sm;
    const char *ptx;
} ARCHITECTURES[] = {{86, "+ptx71"}, {80, "+ptx70"}, {75, "+ptx63"},
                     {70, "+ptx63"}, {60, "+ptx63"}, {50, "+ptx63"}};

static size_t architecture_for(unsigned sm)
{
    size_t i = 0;
    while (i + 1 < CLP_COUNT(ARCHITECTURES) && ARCHITECTURES[i].sm > sm)
        i++;
    return i;
}

/* The driver's own compiler does not define __CUDA_ARCH__, by which programs know CUDA. */
void nvptx_add_clang_args(unsigned sm, clp_list *args)
{
    clp_list_split(args, "-triple " NVPTX_TRIPLE " -U__CUDA_ARCH__ -target-cpu", " ");
    clp_list_addf(args, "sm_%u", ARCHITECTURES[architecture_for(sm)].sm);
    clp_list_add(args, "-target-feature");
    clp_list_add(args, ARCHITECTURES[architecture_for(sm)].ptx);
    /* The driver's compiler also fuses a multiply and an add of different statements. */
    clp_list_add(args, "-ffp-contract=fast-honor-pragmas");
}

static void start(bool rounds_exactly, bool is_relaxed)
{
    static bool is_started;
    if (is_started)
        return;
    is_started = true;
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    /* NVIDIA's own compiler unrolls about this far, and a GPU needs it to overlap its loads. */
    seam_default_option("unroll-partial-threshold", "300");
    /* A loop's copy for buffers that do not overlap should not also demand a stride of 1. */
    seam_default_option("enable-mem-access-versioning", "false");
    /* OpenCL allows division 2.5 ulp and sqrt 3, which the faster instructions meet. */
    if (!rounds_exactly) {
        seam_default_option("nvptx-prec-divf32", is_relaxed ? "0" : "1");
        seam_default_option("nvptx-prec-sqrtf32", "0");
    }
}

LLVMTargetMachineRef nvptx_machine(LLVMModuleRef module, unsigned sm, bool rounds_exactly,
                                   bool is_relaxed)
{
    size_t i = architecture_for(sm);
    char name[16];
    LLVMTargetRef target;
    start(rounds_exactly, is_relaxed);
    (void)snprintf(name, sizeof name, "sm_%u", ARCHITECTURES[i].sm);
    LLVMGetTargetFromTriple(NVPTX_TRIPLE, &target, NULL);
    const char *version = nvptx_has_packed_addresses(module) ? "+ptx71" : ARCHITECTURES[i].ptx;
    return LLVMCreateTargetMachine(target, NVPTX_TRIPLE, name, version, LLVMCodeGenLevelAggressive,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

/* Writes the module a second time if the first PTX has an instruction that may be wrong: see
 * apart.c. The back end changes the module that it writes, so the first try gets a copy. */
static bool write_checked(const target_code *code, LLVMModuleRef module, clp_buf *text,
                          clp_buf *error)
{
    LLVMModuleRef copy = LLVMCloneModule(module);
    bool ok = gpu_write(code, copy, LLVMAssemblyFile, NVPTX_MENDS, text, error);
    LLVMDisposeModule(copy);
    if (!ok || !nvptx_mark_suspects(module, clp_buf_str(text)))
        return ok;
    clp_buf_truncate(text, 0);
    if (!gpu_write(code, module, LLVMAssemblyFile, NVPTX_MENDS, text, error))
        return false;
    return !nvptx_mark_suspects(module, clp_buf_str(text)) ||
           clp_fail(error,
                    "LLVM %s writes a mul.wide or a bfe for this program that may be wrong; "
                    "a clpipe with a newer LLVM does not",
                    seam_llvm_version());
}

bool nvptx_write(const target_code *code, LLVMModuleRef module, clp_buf *ptx, clp_buf *error)
{
    clp_buf text = {0};
    LLVMStripModuleDebugInfo(module);
    bool ok = seam_is_llvm_among(0, NVPTX_LLVM_THAT_JOINS_WRONGLY)
                  ? write_checked(code, module, &text, error)
                  : gpu_write(code, module, LLVMAssemblyFile, NVPTX_MENDS, &text, error);
    clp_buf_add(ptx, text.data, text.size);
    clp_buf_free(&text);
    return ok;
}
