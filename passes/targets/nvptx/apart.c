/* LLVM 15 joins some pairs of instructions into one that means something else:
 *
 *     (long)x << 31           mul.wide.s32 by 2^31, which it reads as negative
 *     (x >> 60) & 0xff        bfe.u64, which brings in zeros for the sign
 *
 * It first makes such pairs itself, out of selects, casts, products and more, so the IR does not
 * tell where they will be. The PTX does. A function that has such an instruction is written again,
 * with each of its integers passed through a move that LLVM cannot look into and ptxas drops. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

#include <stdlib.h>
#include <string.h>

#define SUSPECT "clpipe-apart"

/* Such as "bfe.u64 %rd2, %rd1, 60, 8;", whose last two operands are its start and its length. */
static bool takes_top_bits(const char *line)
{
    const char *rest = clp_after(line, "\tbfe.u"), *comma = rest ? strchr(rest, ',') : NULL;
    comma = comma ? strchr(comma + 1, ',') : NULL;
    if (!comma)
        return false;
    char *end;
    long start = strtol(comma + 1, &end, 10);
    return *end == ',' && start + strtol(end + 1, NULL, 10) >= strtol(rest, NULL, 10);
}

static bool is_suspect(const char *line)
{
    if (clp_starts_with(line, "\tmul.wide.s32"))
        return strstr(line, ", -2147483648;") != NULL;
    return takes_top_bits(line);
}

/* From a line such as ".func  (.param .b32 func_retval0) name(", or else NULL. */
static LLVMValueRef function_started_by(LLVMModuleRef module, char *line)
{
    if (*line != '.' || !(strstr(line, ".entry ") || strstr(line, ".func ")))
        return NULL;
    char *name = strrchr(line, ' ') + 1;
    name[strcspn(name, "(")] = '\0';
    return LLVMGetNamedFunction(module, name);
}

bool nvptx_mark_suspects(LLVMModuleRef module, const char *ptx)
{
    clp_list lines = {0};
    LLVMValueRef function = NULL;
    bool is_inline = false, has_found = false;
    clp_list_split(&lines, ptx, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *line = lines.items[i];
        is_inline = nvptx_is_inline(line, is_inline);
        if (is_inline)
            continue;
        LLVMValueRef started = function_started_by(module, line);
        function = started ? started : function;
        if (function && is_suspect(line)) {
            LLVMAddTargetDependentFunctionAttr(function, SUSPECT, "true");
            has_found = true;
        }
    }
    clp_list_free(&lines);
    return has_found;
}

/* A comparison with a constant can become a shift of the sign. */
static bool may_be_joined(LLVMValueRef at, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(at, index);
    if (!nvptx_can_hide(value))
        return false;
    if (!LLVMIsAInstruction(value))
        return LLVMIsAICmpInst(at) && LLVMIsAConstant(value);
    LLVMValueRef callee = ir_callee(value);
    if (LLVMIsACallInst(value))
        return callee && LLVMGetIntrinsicID(callee) && !seam_is_target_intrinsic(callee);
    return !LLVMIsAPHINode(value) && !LLVMIsALoadInst(value);
}

void nvptx_keep_apart(LLVMValueRef function)
{
    if (ir_text_attribute(function, SUSPECT).size)
        gpu_veil_operands(function, may_be_joined, nvptx_hide);
}
