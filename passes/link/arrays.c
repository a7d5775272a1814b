/* `extern T table[]` has a type of no length, which SPIR-V lacks. Such an import is declared as its
 * first element, which has its address, and steps into it are taken from there. */
#include "link/link.h"

static bool is_unsized(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind && !LLVMGetArrayLength(type);
}

/* The same address as `step` finds in the array, from its first element. */
static LLVMValueRef step_from(LLVMValueRef first, LLVMValueRef step)
{
    LLVMTypeRef element = LLVMGetElementType(LLVMGetGEPSourceElementType(step));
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

static bool is_unsized_step(LLVMValueRef user)
{
    bool is_step = LLVMIsAGetElementPtrInst(user) ||
                   (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr);
    return is_step && LLVMGetNumOperands(user) > 2 && is_unsized(LLVMGetGEPSourceElementType(user));
}

static void step_by_elements(LLVMValueRef array, LLVMValueRef first)
{
    ir_values steps = {0};
    FOR_USES (use, array)
        if (is_unsized_step(LLVMGetUser(use)))
            ir_push(&steps, LLVMGetUser(use));
    for (size_t i = 0; i < steps.count; i++) {
        LLVMReplaceAllUsesWith(steps.items[i], step_from(first, steps.items[i]));
        if (LLVMIsAInstruction(steps.items[i]))
            LLVMInstructionEraseFromParent(steps.items[i]);
    }
    ir_values_free(&steps);
}

static void import_as_element(LLVMValueRef array)
{
    LLVMValueRef first = LLVMAddGlobalInAddressSpace(
        LLVMGetGlobalParent(array), LLVMGetElementType(LLVMGlobalGetValueType(array)), "",
        ir_space(array));
    LLVMSetGlobalConstant(first, LLVMIsGlobalConstant(array));
    LLVMSetAlignment(first, LLVMGetAlignment(array));
    step_by_elements(array, first);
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
        if (LLVMIsDeclaration(global) && is_unsized(LLVMGlobalGetValueType(global)))
            import_as_element(global);
    }
}

/* From LLVM 17 on, pointers have no types, and the link leaves a step with the declaration's. */
void link_step_by_elements(LLVMModuleRef module)
{
    FOR_GLOBALS (global, module)
        if (!is_unsized(LLVMGlobalGetValueType(global)))
            step_by_elements(global, global);
}
