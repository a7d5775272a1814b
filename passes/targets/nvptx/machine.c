/* LLVM's NVPTX back end. */
#include "seam/support.h"
#include "targets/nvptx/nvptx.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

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

LLVMTargetMachineRef nvptx_machine(unsigned sm, bool rounds_exactly, bool is_relaxed)
{
    size_t i = architecture_for(sm);
    char name[16];
    LLVMTargetRef target;
    start(rounds_exactly, is_relaxed);
    (void)snprintf(name, sizeof name, "sm_%u", ARCHITECTURES[i].sm);
    LLVMGetTargetFromTriple(NVPTX_TRIPLE, &target, NULL);
    return LLVMCreateTargetMachine(target, NVPTX_TRIPLE, name, ARCHITECTURES[i].ptx,
                                   LLVMCodeGenLevelAggressive, LLVMRelocDefault,
                                   LLVMCodeModelDefault);
}

/* LLVM 15 rotates 64 bits with two shifts, and forgets to take the count modulo 64:
 *     shl.b64 %lhs, VALUE, COUNT;
 *     sub.u32 %amt2, 64, COUNT;
 * Each such pair is followed by one that does it right. */
static void mend_rotations(const char *text, clp_buf *out)
{
    static const char second[] = ";\n\tsub.u32 \t%amt2, 64, ";
    for (const char *at; (at = strstr(text, second));) {
        const char *count = at + strlen(second), *first = at;
        int length = (int)strcspn(count, ";");
        while (first > text && first[-1] != '\n')
            first--;
        clp_buf_add(out, text, (size_t)(count - text) + (size_t)length);
        clp_buf_printf(out, ";\n\tand.b32 \t%%amt2, %.*s, 63;\n%.*s%%amt2%s%%amt2", length, count,
                       (int)(at - first) - length, first, second);
        text = count + length;
    }
    clp_buf_puts(out, text);
}

/* Newer LLVMs declare an image or a sampler as CUDA's 64-bit handle, which OpenCL does not pass. */
static void mend_handles(const char *text, clp_buf *out)
{
    static const char handle[] = ".u64 .ptr ";
    for (const char *at; (at = strstr(text, handle)); text = at + strlen(handle)) {
        const char *kind = at + strlen(handle);
        bool is_handle = clp_starts_with(kind, ".texref") || clp_starts_with(kind, ".surfref") ||
                         clp_starts_with(kind, ".samplerref");
        clp_buf_add(out, text, (size_t)((is_handle ? at : kind) - text));
    }
    clp_buf_puts(out, text);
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
    clp_buf halfway = {0};
    mend_rotations(LLVMGetBufferStart(text), &halfway); /* the buffer ends in a NUL */
    mend_handles(clp_buf_str(&halfway), ptx);
    clp_buf_free(&halfway);
    LLVMDisposeMemoryBuffer(text);
    return true;
}
