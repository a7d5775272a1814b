#include "ir/walk.h"

#include "base/strings.h"

#include <llvm-c/Analysis.h>
#include <string.h>

enum { LONGEST_QUOTED_VALUE = 300 }; /* characters of IR in a message */

static LLVMValueRef first_in(LLVMBasicBlockRef block)
{
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef ir_first(LLVMValueRef function)
{
    return first_in(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef ir_next(LLVMValueRef instruction)
{
    if (!instruction)
        return NULL;
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    return first_in(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef ir_function_of(LLVMValueRef instruction)
{
    CLP_ASSERT(LLVMIsAInstruction(instruction));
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

bool ir_is_kernel(LLVMValueRef function)
{
    unsigned convention = LLVMGetFunctionCallConv(function);
    return convention == LLVMSPIRKERNELCallConv || convention == LLVMPTXKernelCallConv ||
           convention == LLVMAMDGPUKERNELCallConv;
}

bool ir_is_enqueued_block(LLVMValueRef kernel)
{
    return clp_starts_with(ir_name(kernel), "__") && strstr(ir_name(kernel), "_block_invoke");
}

bool ir_is_internal(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

size_t ir_function_size(LLVMValueRef function)
{
    size_t size = 0;
    FOR_BODY (instruction, function)
        if (!LLVMIsADbgInfoIntrinsic(instruction))
            size++;
    return size;
}

LLVMValueRef ir_callee(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction))
        return NULL;
    return LLVMIsAFunction(LLVMGetCalledValue(instruction));
}

bool ir_calls(LLVMValueRef value, const char *prefix)
{
    LLVMValueRef callee = ir_callee(value);
    return callee && clp_starts_with(ir_name(callee), prefix);
}

ir_values ir_calls_of(LLVMValueRef function)
{
    ir_values calls = {0};
    FOR_USES (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (ir_callee(user) == function)
            ir_push(&calls, user);
    }
    return calls;
}

static bool is_cast_or_alias(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) || LLVMIsAGlobalAlias(value);
}

LLVMValueRef ir_final_callee(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction))
        return NULL;
    LLVMValueRef called = LLVMGetCalledValue(instruction);
    while (is_cast_or_alias(called))
        called = LLVMGetOperand(called, 0);
    return LLVMIsAFunction(called);
}

static void add_calls_through(LLVMValueRef called, ir_values *calls)
{
    FOR_USES (use, called) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_cast_or_alias(user) && LLVMGetOperand(user, 0) == called)
            add_calls_through(user, calls);
        else if (LLVMIsACallInst(user) && LLVMGetCalledValue(user) == called)
            ir_push(calls, user);
    }
}

ir_values ir_final_calls_of(LLVMValueRef function)
{
    ir_values calls = {0};
    add_calls_through(function, &calls);
    return calls;
}

bool ir_is_operation(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

unsigned ir_address_operand(LLVMValueRef access)
{
    return LLVMIsALoadInst(access) ? IR_LOAD_POINTER : IR_STORE_POINTER;
}

LLVMValueRef ir_accessed_address(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return LLVMGetOperand(instruction, IR_LOAD_POINTER);
    return LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, IR_STORE_POINTER) : NULL;
}

LLVMTypeRef ir_accessed_type(LLVMValueRef access)
{
    return LLVMTypeOf(LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, IR_STORE_VALUE));
}

unsigned ir_operand_count(LLVMValueRef user)
{
    return (unsigned)LLVMGetNumOperands(user);
}

unsigned ir_input_count(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return LLVMGetNumArgOperands(instruction);
    return ir_operand_count(instruction);
}

bool ir_is_expression(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == opcode;
}

bool ir_is_only_loaded(LLVMValueRef pointer)
{
    FOR_USES (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user))
            continue;
        bool derives_address = LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user);
        if (!derives_address || !ir_is_only_loaded(user))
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

bool ir_verify(LLVMModuleRef module, clp_buf *problem)
{
    char *text = NULL;
    bool is_invalid = LLVMVerifyModule(module, LLVMReturnStatusAction, &text);
    if (is_invalid)
        clp_buf_add(problem, text, strcspn(text, "\n"));
    LLVMDisposeMessage(text);
    return !is_invalid;
}

bool ir_fail(clp_buf *error, const char *what, LLVMValueRef value)
{
    char *text = LLVMPrintValueToString(value);
    const char *unindented = text + strspn(text, " ");
    clp_fail(error, "%s: %.*s", what, LONGEST_QUOTED_VALUE, unindented);
    LLVMDisposeMessage(text);
    return false;
}

bool ir_is_only_called(LLVMValueRef function)
{
    FOR_USES (use, function)
        if (ir_callee(LLVMGetUser(use)) != function)
            return false;
    return true;
}
