/* LLVM 15 joins some pairs of instructions into one that means something else:
 *
 *     (long)x << 31           mul.wide.s32 by 2^31, a factor that reads as negative
 *     (x >> 60) & 0xff        bfe.u64, which brings in zeros where the sign belongs
 *
 * The back end makes such pairs itself, out of selects, casts, products and more, so the IR does
 * not tell where they will be. The PTX does. So machine.c writes the PTX once, and has the
 * functions with such an instruction marked as suspects. Then it writes the PTX again, with each
 * integer of a suspect passed through nvptx_hide. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

#include <stdlib.h>
#include <string.h>

/* The attribute that marks a suspect function. */
#define SUSPECT "clpipe-apart"

/* Whether the line extracts a field of bits that reaches the top of its register, as
 * "bfe.u64 %rd2, %rd1, 60, 8;" does. The last two operands are the field's start and length. */
static bool takes_top_bits(const char *line)
{
    const char *width_text = clp_after(line, "\tbfe.u");
    if (!width_text)
        return false;
    const char *after_result = strchr(width_text, ',');
    if (!after_result)
        return false;
    const char *after_source = strchr(after_result + 1, ',');
    if (!after_source)
        return false;
    char *after_start;
    long start = strtol(after_source + 1, &after_start, 10);
    if (*after_start != ',')
        return false;
    long length = strtol(after_start + 1, NULL, 10);
    long width = strtol(width_text, NULL, 10);
    return start + length >= width;
}

static bool is_suspect(const char *line)
{
    if (clp_starts_with(line, "\tmul.wide.s32"))
        return strstr(line, ", -2147483648;") != NULL;
    return takes_top_bits(line);
}

/* The function that a line such as ".func  (.param .b32 func_retval0) name(" starts, or NULL for
 * any other line. It cuts such a line off after the name. */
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
        if (started)
            function = started;
        if (function && is_suspect(line)) {
            LLVMAddTargetDependentFunctionAttr(function, SUSPECT, "true");
            has_found = true;
        }
    }
    clp_list_free(&lines);
    return has_found;
}

/* Whether the back end could join an integer operand with the instruction that uses it. */
static bool may_be_joined(LLVMValueRef user, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(user, index);
    if (!nvptx_can_hide(operand))
        return false;
    /* A comparison with a constant can become a shift of the sign. */
    if (!LLVMIsAInstruction(operand))
        return LLVMIsAICmpInst(user) && LLVMIsAConstant(operand);
    if (LLVMIsACallInst(operand)) {
        LLVMValueRef callee = ir_callee(operand);
        return callee && LLVMGetIntrinsicID(callee) && !seam_is_target_intrinsic(callee);
    }
    return !LLVMIsAPHINode(operand) && !LLVMIsALoadInst(operand);
}

void nvptx_keep_apart(LLVMValueRef function)
{
    if (ir_text_attribute(function, SUSPECT).size)
        gpu_veil_operands(function, may_be_joined, nvptx_hide);
}
