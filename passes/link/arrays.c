/* `extern T table[]` has the type [0 x T], and SPIR-V has no array without a length. So an object
 * imports the array's first element instead, which has the same address. A *step*, which is a
 * getelementptr into the array, then starts from that element:
 *
 *   before:  getelementptr [0 x T], ptr @table, i64 0, i64 %i
 *   after:   getelementptr T, ptr @table, i64 %i */
#include "link/link.h"

static bool is_unsized(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind && !LLVMGetArrayLength(type);
}

static bool is_unsized_step(LLVMValueRef user)
{
    if (!LLVMIsAGetElementPtrInst(user) && !ir_is_expression(user, LLVMGetElementPtr))
        return false;
    return ir_operand_count(user) > IR_GEP_INNER_INDEXES &&
           is_unsized(LLVMGetGEPSourceElementType(user));
}

/* Builds the address that `step` finds, but from the array's first element. The step's first index
 * is dropped: it counts whole arrays, which have no size. */
static LLVMValueRef step_from(LLVMValueRef first, LLVMValueRef step)
{
    CLP_ASSERT(is_unsized_step(step));
    LLVMTypeRef element = LLVMGetElementType(LLVMGetGEPSourceElementType(step));
    ir_values indexes = {0};
    for (unsigned i = IR_GEP_INNER_INDEXES; i < ir_operand_count(step); i++)
        ir_push(&indexes, LLVMGetOperand(step, i));
    unsigned count = (unsigned)indexes.count;
    LLVMValueRef address;
    if (LLVMIsAConstant(step))
        address = LLVMConstGEP2(element, first, indexes.items, count);
    else
        address = LLVMBuildGEP2(ir_before(step), element, first, indexes.items, count, "");
    ir_values_free(&indexes);
    return address;
}

static void step_by_elements(LLVMValueRef array, LLVMValueRef first)
{
    ir_values steps = {0};
    FOR_USES (use, array)
        if (is_unsized_step(LLVMGetUser(use)))
            ir_push(&steps, LLVMGetUser(use));
    for (size_t i = 0; i < steps.count; i++) {
        LLVMValueRef step = steps.items[i];
        LLVMReplaceAllUsesWith(step, step_from(first, step));
        if (LLVMIsAInstruction(step))
            LLVMInstructionEraseFromParent(step);
    }
    ir_values_free(&steps);
}

static void import_as_element(LLVMValueRef array)
{
    LLVMModuleRef module = LLVMGetGlobalParent(array);
    LLVMTypeRef element = LLVMGetElementType(LLVMGlobalGetValueType(array));
    LLVMValueRef first = LLVMAddGlobalInAddressSpace(module, element, "", ir_space(array));
    LLVMSetGlobalConstant(first, LLVMIsGlobalConstant(array));
    LLVMSetAlignment(first, LLVMGetAlignment(array));
    step_by_elements(array, first);
    ir_replace_variable(array, first);
}

void link_import_arrays_as_elements(LLVMModuleRef module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        if (LLVMIsDeclaration(global) && is_unsized(LLVMGlobalGetValueType(global)))
            import_as_element(global);
    }
}

/* From LLVM 17 on, pointers have no types. So the linker points a step straight at the defined
 * array, and the step still names the type that the declaration had. */
void link_step_by_elements(LLVMModuleRef module)
{
    FOR_GLOBALS (global, module)
        if (!is_unsized(LLVMGlobalGetValueType(global)))
            step_by_elements(global, global);
}
