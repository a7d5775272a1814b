/* An imported array of unknown size is declared as its first element, which has its address. */
#include "link/link.h"

static bool is_unsized_import(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMIsAGlobalVariable(value) ? LLVMGlobalGetValueType(value) : NULL;
    return type && LLVMIsDeclaration(value) && LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
           !LLVMGetArrayLength(type);
}

/* The same address as `step` finds in the array, from its first element. */
static LLVMValueRef step_from(LLVMValueRef first, LLVMValueRef step)
{
    LLVMTypeRef element = LLVMGlobalGetValueType(first);
    ir_values indexes = {0};
    for (int i = 2; i < LLVMGetNumOperands(step); i++)
        ir_push(&indexes, LLVMGetOperand(step, (unsigned)i));
    unsigned count = (unsigned)indexes.count;
    LLVMValueRef address =
        LLVMIsAConstant(step)
            ? LLVMConstGEP2(element, first, indexes.items, count)
            : LLVMBuildGEP2(ir_before(step), element, first, indexes.items, count, "");
    ir_values_free(&indexes);
    return address;
}

static bool is_step_into(LLVMValueRef user, LLVMValueRef array)
{
    bool is_step = LLVMIsAGetElementPtrInst(user) ||
                   (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr);
    return is_step && LLVMGetNumOperands(user) > 2 &&
           LLVMGetGEPSourceElementType(user) == LLVMGlobalGetValueType(array);
}

static void import_as_element(LLVMValueRef array)
{
    LLVMValueRef first = LLVMAddGlobalInAddressSpace(
        LLVMGetGlobalParent(array), LLVMGetElementType(LLVMGlobalGetValueType(array)), "",
        ir_space(array));
    LLVMSetGlobalConstant(first, LLVMIsGlobalConstant(array));
    LLVMSetAlignment(first, LLVMGetAlignment(array));
    ir_values steps = {0};
    FOR_USES (use, array)
        if (is_step_into(LLVMGetUser(use), array))
            ir_push(&steps, LLVMGetUser(use));
    for (size_t i = 0; i < steps.count; i++) {
        LLVMReplaceAllUsesWith(steps.items[i], step_from(first, steps.items[i]));
        if (LLVMIsAInstruction(steps.items[i]))
            LLVMInstructionEraseFromParent(steps.items[i]);
    }
    ir_values_free(&steps);
    clp_buf name = {0};
    clp_buf_puts(&name, ir_name(array));
    LLVMReplaceAllUsesWith(array, LLVMConstPointerCast(first, LLVMTypeOf(array)));
    LLVMDeleteGlobal(array);
    ir_set_name(first, clp_buf_str(&name));
    clp_buf_free(&name);
}

void link_import_arrays_as_elements(LLVMModuleRef module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        if (is_unsized_import(global))
            import_as_element(global);
    }
}
