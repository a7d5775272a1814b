#include "ir/edit.h"

#include "ir/types.h"
#include "ir/walk.h"
#include "seam/ir.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

void ir_set_name(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

LLVMValueRef ir_add_variable(LLVMModuleRef module, const char *name, unsigned space,
                             LLVMValueRef start)
{
    CLP_ASSERT(LLVMIsAConstant(start));
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(start), name, space);
    LLVMSetInitializer(variable, start);
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    return variable;
}

void ir_replace_variable(LLVMValueRef old, LLVMValueRef variable)
{
    CLP_ASSERT(LLVMIsAGlobalVariable(old) && old != variable);
    /* The name is only free once `old` is gone, and its characters go with it. */
    clp_buf name = {0};
    clp_buf_puts(&name, ir_name(old));
    LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(variable, LLVMTypeOf(old)));
    LLVMDeleteGlobal(old);
    ir_set_name(variable, clp_buf_str(&name));
    clp_buf_free(&name);
}

LLVMValueRef ir_retype_variable(LLVMValueRef old, LLVMValueRef start)
{
    LLVMModuleRef module = LLVMGetGlobalParent(old);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    LLVMValueRef variable = ir_add_variable(module, "", ir_space(old), start);
    LLVMSetLinkage(variable, LLVMGetLinkage(old));
    LLVMSetGlobalConstant(variable, LLVMIsGlobalConstant(old));
    LLVMSetAlignment(variable, LLVMPreferredAlignmentOfGlobal(layout, old));
    ir_replace_variable(old, variable);
    return variable;
}

bool ir_inline_everywhere(LLVMValueRef function)
{
    ir_values calls = ir_calls_of(function);
    for (size_t i = 0; i < calls.count; i++)
        seam_inline_call(calls.items[i]);
    ir_values_free(&calls);
    if (LLVMGetFirstUse(function) || LLVMGetLinkage(function) == LLVMExternalLinkage)
        return false;
    LLVMDeleteFunction(function);
    return true;
}

void ir_inline_called_kernels(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function) && !LLVMIsDeclaration(function))
            ir_inline_everywhere(function);
}

void ir_run_passes(LLVMModuleRef module, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef parse_error = LLVMRunPasses(module, passes, NULL, options);
    if (parse_error)
        abort();
    LLVMDisposePassBuilderOptions(options);
}

static void sweep_block(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetLastInstruction(block);
    while (instruction) {
        LLVMValueRef previous = LLVMGetPreviousInstruction(instruction);
        if (seam_is_dead(instruction))
            LLVMInstructionEraseFromParent(instruction);
        instruction = previous;
    }
}

/* The walk goes backwards, so that it also finds what only deleted instructions used. */
void ir_sweep(LLVMValueRef function)
{
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
         block = LLVMGetPreviousBasicBlock(block))
        sweep_block(block);
}

void ir_expand_constants(LLVMValueRef instruction, bool (*wanted)(LLVMValueRef expression))
{
    unsigned count = ir_operand_count(instruction);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!LLVMIsAConstantExpr(operand) || !wanted(operand))
            continue;
        /* A phi's operand must be computed in the block from which it comes. */
        LLVMValueRef place = instruction;
        if (LLVMIsAPHINode(instruction))
            place = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(instruction, i));
        LLVMValueRef expanded = seam_expand_constant(operand, place);
        LLVMSetOperand(instruction, i, expanded);
        ir_expand_constants(expanded, wanted);
    }
}
