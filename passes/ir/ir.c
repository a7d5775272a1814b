/* Walking and editing functions and variables. */
#include "ir/ir.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

ir_values ir_calls_of(LLVMValueRef function)
{
    ir_values calls = {0};
    FOR_USES (use, function)
        if (ir_callee(LLVMGetUser(use)) == function)
            ir_push(&calls, LLVMGetUser(use));
    return calls;
}

static LLVMValueRef first_from(LLVMBasicBlockRef block)
{
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef ir_first(LLVMValueRef function)
{
    return first_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef ir_next(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef ir_function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMModuleRef ir_module_of(LLVMValueRef instruction)
{
    return LLVMGetGlobalParent(ir_function_of(instruction));
}

const char *ir_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

void ir_set_name(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

bool ir_is_internal(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool ir_is_kernel(LLVMValueRef function)
{
    unsigned convention = LLVMGetFunctionCallConv(function);
    return convention == LLVMSPIRKERNELCallConv || convention == LLVMPTXKernelCallConv ||
           convention == LLVMAMDGPUKERNELCallConv;
}

LLVMValueRef ir_callee(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

unsigned ir_input_count(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

bool ir_calls(LLVMValueRef value, const char *prefix)
{
    return ir_callee(value) && clp_starts_with(ir_name(ir_callee(value)), prefix);
}

size_t ir_function_size(LLVMValueRef function)
{
    size_t size = 0;
    FOR_BODY (instruction, function)
        size += !LLVMIsADbgInfoIntrinsic(instruction);
    return size;
}

bool ir_is_only_loaded(LLVMValueRef pointer)
{
    FOR_USES (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user) ? !ir_is_only_loaded(user)
                                                                       : !LLVMIsALoadInst(user))
            return false;
    }
    return true;
}

static void write_to_buf(void *buf, const char *data, size_t size)
{
    clp_buf_add(buf, data, size);
}

seam_writer ir_writer(clp_buf *buf)
{
    return (seam_writer){write_to_buf, buf};
}

bool ir_fail(clp_buf *error, const char *what, LLVMValueRef value)
{
    char *text = LLVMPrintValueToString(value);
    clp_fail(error, "%s: %.300s", what, text + strspn(text, " "));
    LLVMDisposeMessage(text);
    return false;
}

static const LLVMAttributeIndex WHOLE_FUNCTION = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(LLVMValueRef owner, const char *name)
{
    return (LLVMIsAFunction(owner) ? LLVMGetEnumAttributeAtIndex : LLVMGetCallSiteEnumAttribute)(
               owner, WHOLE_FUNCTION, attribute_kind(name)) != NULL;
}

void ir_add_attribute(LLVMValueRef owner, const char *name)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(owner));
    (LLVMIsAFunction(owner) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
        owner, WHOLE_FUNCTION, LLVMCreateEnumAttribute(context, attribute_kind(name), 0));
}

void ir_remove_attribute(LLVMValueRef owner, const char *name)
{
    (LLVMIsAFunction(owner) ? LLVMRemoveEnumAttributeAtIndex : LLVMRemoveCallSiteEnumAttribute)(
        owner, WHOLE_FUNCTION, attribute_kind(name));
}

clp_span ir_text_attribute(LLVMValueRef function, const char *key)
{
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
        function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, key, (unsigned)strlen(key));
    unsigned size = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &size) : "";
    return (clp_span){text, size};
}

LLVMAttributeRef ir_param_attribute(LLVMValueRef function, unsigned index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind(name));
}

LLVMValueRef ir_add_variable(LLVMModuleRef module, const char *name, unsigned space,
                             LLVMValueRef start)
{
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(start), name, space);
    LLVMSetInitializer(variable, start);
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    return variable;
}

LLVMValueRef ir_retype_variable(LLVMValueRef old, LLVMValueRef start)
{
    LLVMModuleRef module = LLVMGetGlobalParent(old);
    LLVMValueRef variable = ir_add_variable(module, "", ir_space(old), start);
    LLVMSetLinkage(variable, LLVMGetLinkage(old));
    LLVMSetGlobalConstant(variable, LLVMIsGlobalConstant(old));
    LLVMSetAlignment(variable,
                     LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(module), old));
    clp_buf name = {0};
    clp_buf_puts(&name, ir_name(old));
    LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(variable, LLVMTypeOf(old)));
    LLVMDeleteGlobal(old);
    ir_set_name(variable, clp_buf_str(&name));
    clp_buf_free(&name);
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

void ir_run_passes(LLVMModuleRef module, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    if (LLVMRunPasses(module, passes, NULL, options))
        abort(); /* the names are our own constants */
    LLVMDisposePassBuilderOptions(options);
}

void ir_sweep(LLVMValueRef function)
{
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
         block = LLVMGetPreviousBasicBlock(block))
        for (LLVMValueRef at = LLVMGetLastInstruction(block), previous; at; at = previous) {
            previous = LLVMGetPreviousInstruction(at);
            if (seam_is_dead(at))
                LLVMInstructionEraseFromParent(at);
        }
}

void ir_expand_constants(LLVMValueRef instruction, bool (*wanted)(LLVMValueRef expression))
{
    for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(instruction); i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!LLVMIsAConstantExpr(operand) || !wanted(operand))
            continue;
        LLVMValueRef place = instruction;
        if (LLVMIsAPHINode(instruction))
            place = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(instruction, i));
        LLVMValueRef expanded = seam_expand_constant(operand, place);
        LLVMSetOperand(instruction, i, expanded);
        ir_expand_constants(expanded, wanted);
    }
}
