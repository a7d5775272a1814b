/* LLVM's NVPTX back end. */
#include "nvptx/nvptx.h"
#include "seam/support.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>

#define TRIPLE "nvptx64-nvidia-nvcl"

/* Each with the first version of PTX that has it. Newer GPUs run the PTX of older ones. */
static const struct {
    unsigned sm;
    const char *ptx;
} ARCHITECTURES[] = {{86, "+ptx71"}, {80, "+ptx70"}, {75, "+ptx63"},
                     {70, "+ptx63"}, {60, "+ptx63"}, {50, "+ptx63"}};

static void start(bool rounds_exactly)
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
    /* OpenCL allows division 2.5 ulp and sqrt 3, which the faster instructions meet. */
    if (!rounds_exactly) {
        seam_default_option("nvptx-prec-divf32", "1");
        seam_default_option("nvptx-prec-sqrtf32", "0");
    }
}

LLVMTargetMachineRef nvptx_machine(unsigned sm, bool rounds_exactly)
{
    size_t i = 0;
    char name[16];
    LLVMTargetRef target;
    start(rounds_exactly);
    while (i + 1 < CLP_COUNT(ARCHITECTURES) && ARCHITECTURES[i].sm > sm)
        i++;
    (void)snprintf(name, sizeof name, "sm_%u", ARCHITECTURES[i].sm);
    LLVMGetTargetFromTriple(TRIPLE, &target, NULL);
    return LLVMCreateTargetMachine(target, TRIPLE, name, ARCHITECTURES[i].ptx,
                                   LLVMCodeGenLevelAggressive, LLVMRelocDefault,
                                   LLVMCodeModelDefault);
}

bool nvptx_write(LLVMTargetMachineRef machine, LLVMModuleRef module, clp_buf *ptx, clp_buf *error)
{
    char *message = NULL;
    LLVMMemoryBufferRef text;
    LLVMStripModuleDebugInfo(module);
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &message, &text)) {
        clp_fail(error, "%s", message);
        LLVMDisposeMessage(message);
        return false;
    }
    clp_buf_add(ptx, LLVMGetBufferStart(text), LLVMGetBufferSize(text));
    LLVMDisposeMemoryBuffer(text);
    return true;
}
