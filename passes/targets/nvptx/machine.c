/* Sets up Clang and LLVM's NVPTX back end for an architecture, and has the back end write PTX.
 * nvptx.h declares its functions. */
#include "seam/support.h"
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>

enum { OLDEST_SM = 50 };

/* The architectures that PTX is written for, newest first, each with LLVM's feature for the version
 * of PTX that it gets. Newer GPUs run the PTX of older ones. */
static const struct architecture {
    unsigned sm;
    const char *ptx;
} ARCHITECTURES[] = {{86, "+ptx71"}, {80, "+ptx70"}, {75, "+ptx63"},
                     {70, "+ptx63"}, {60, "+ptx63"}, {OLDEST_SM, "+ptx63"}};

unsigned nvptx_oldest_sm(const clp_list *arches)
{
    unsigned oldest = 0;
    for (size_t i = 0; i < arches->count; i++) {
        unsigned sm = clp_number_after(arches->items[i], "sm_");
        if (oldest == 0 || sm < oldest)
            oldest = sm;
    }
    return oldest ? oldest : OLDEST_SM;
}

/* The newest architecture that is no newer than `sm`, or else the oldest. */
static const struct architecture *architecture_for(unsigned sm)
{
    size_t i = 0;
    while (i + 1 < CLP_COUNT(ARCHITECTURES) && ARCHITECTURES[i].sm > sm)
        i++;
    return &ARCHITECTURES[i];
}

void nvptx_add_clang_args(unsigned sm, clp_list *args)
{
    const struct architecture *architecture = architecture_for(sm);
    /* Programs take __CUDA_ARCH__ to mean CUDA, and the driver's compiler does not define it. */
    clp_list_split(args, "-triple " NVPTX_TRIPLE " -U__CUDA_ARCH__ -target-cpu", " ");
    clp_list_addf(args, "sm_%u", architecture->sm);
    clp_list_add(args, "-target-feature");
    clp_list_add(args, architecture->ptx);
    /* The driver's compiler also fuses a multiply and an add of different statements. */
    clp_list_add(args, "-ffp-contract=fast-honor-pragmas");
}

/* LLVM's options belong to the process, so only the first call counts. Each unit of a compile has a
 * process of its own. */
static void start_back_end(bool rounds_exactly, bool is_relaxed)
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
    /* Where LLVM makes a version of a loop for buffers that do not overlap, that version should not
     * also demand a stride of 1. */
    seam_default_option("enable-mem-access-versioning", "false");
    /* NVIDIA's compiler also unrolls larger loops in full than LLVM does for a CPU. */
    seam_default_option("unroll-threshold-default", "600");
    seam_default_option("unroll-threshold-aggressive", "600");
    /* The back end would move a load down to its first use, and so wait longer for its value. */
    seam_default_option("disable-machine-sink", "true");
    /* A branch costs more than two operations, so the tests of `a && b` become one sooner. */
    seam_default_option("bonus-inst-threshold", "2");
    /* This pass would split the load of a vector of which only some lanes are used. */
    seam_default_option("disable-vector-combine", "true");
    /* LLVM would join the stores of several branches into one, with a choice of addresses. A
     * private array that is reached in that way can no longer be kept in registers. */
    seam_default_option("sink-common-insts", "false");
    /* OpenCL allows division 2.5 ulp and sqrt 3, which the faster instructions meet. For division,
     * 1 picks div.full, and 0 picks div.approx, which only relaxed maths allows. */
    if (!rounds_exactly) {
        seam_default_option("nvptx-prec-divf32", is_relaxed ? "0" : "1");
        seam_default_option("nvptx-prec-sqrtf32", "0");
    }
}

LLVMTargetMachineRef nvptx_machine(LLVMModuleRef module, unsigned sm, bool rounds_exactly,
                                   bool is_relaxed)
{
    start_back_end(rounds_exactly, is_relaxed);
    const struct architecture *architecture = architecture_for(sm);
    char cpu[16];
    (void)snprintf(cpu, sizeof cpu, "sm_%u", architecture->sm);
    LLVMTargetRef back_end;
    LLVMGetTargetFromTriple(NVPTX_TRIPLE, &back_end, NULL);
    /* An address that is not aligned in a variable's initialiser needs PTX 7.1. */
    const char *version = nvptx_has_packed_addresses(module) ? "+ptx71" : architecture->ptx;
    return LLVMCreateTargetMachine(back_end, NVPTX_TRIPLE, cpu, version, LLVMCodeGenLevelAggressive,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

/* Writes the module a second time if the first PTX has an instruction that may be wrong: marking a
 * function turns on the mend of apart.c for it. The back end changes the module that it writes, so
 * the first try gets a clone. */
static bool write_checked(const target_code *code, LLVMModuleRef module, clp_buf *text,
                          clp_buf *error)
{
    LLVMModuleRef clone = LLVMCloneModule(module);
    bool ok = gpu_write(code, clone, LLVMAssemblyFile, NVPTX_MENDS, text, error);
    LLVMDisposeModule(clone);
    if (!ok)
        return false;
    if (!nvptx_mark_suspects(module, clp_buf_str(text)))
        return true;

    clp_buf_truncate(text, 0);
    if (!gpu_write(code, module, LLVMAssemblyFile, NVPTX_MENDS, text, error))
        return false;
    if (nvptx_mark_suspects(module, clp_buf_str(text)))
        return clp_fail(error,
                        "LLVM %s writes a mul.wide or a bfe for this program that may be wrong; "
                        "a clpipe with a newer LLVM does not",
                        seam_llvm_version());
    return true;
}

bool nvptx_write(const target_code *code, LLVMModuleRef module, clp_buf *ptx, clp_buf *error)
{
    clp_buf text = {0};
    LLVMStripModuleDebugInfo(module); /* PTX gets no debug data, even with -g */
    bool ok;
    /* LLVM 15 may join two instructions into a wrong mul.wide or bfe. */
    if (seam_is_llvm_among(0, NVPTX_LLVM_THAT_JOINS_WRONGLY))
        ok = write_checked(code, module, &text, error);
    else
        ok = gpu_write(code, module, LLVMAssemblyFile, NVPTX_MENDS, &text, error);
    clp_buf_add(ptx, text.data, text.size);
    clp_buf_free(&text);
    return ok;
}
