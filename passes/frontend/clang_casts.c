/* Mends the casts between address spaces that Clang writes wrongly from valid source. */
#include "frontend/clang.h"
#include "ir/named_spaces.h"

/* Clang 15 to 22 read a constexpr array from a constant copy, which they cast to global. */
static void copy_to_global(LLVMValueRef table, LLVMValueRef cast)
{
    LLVMValueRef copy =
        ir_add_variable(LLVMGetGlobalParent(table), "table", IR_GLOBAL, LLVMGetInitializer(table));
    LLVMSetGlobalConstant(copy, true);
    LLVMSetAlignment(copy, LLVMGetAlignment(table));
    LLVMReplaceAllUsesWith(cast, LLVMConstPointerCast(copy, LLVMTypeOf(cast)));
}

static void mend_table(LLVMValueRef table)
{
    ir_values casts = {0};
    FOR_USES (use, table) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMAddrSpaceCast)
            ir_push(&casts, user);
    }
    for (size_t i = 0; i < casts.count; i++)
        copy_to_global(table, casts.items[i]);
    seam_drop_dead_constant_users(table);
    ir_values_free(&casts);
}

/* Clang 15 steps from a base class back to the derived one through a private pointer. */
static void mend_downcast(LLVMValueRef cast)
{
    LLVMValueRef step = LLVMGetFirstUse(cast) ? LLVMGetUser(LLVMGetFirstUse(cast)) : NULL;
    if (!step || !LLVMIsAGetElementPtrInst(step) || LLVMGetNumOperands(step) != 2)
        return;
    LLVMBuilderRef b = ir_before(step);
    LLVMTypeRef byte = LLVMGetGEPSourceElementType(step);
    LLVMValueRef offset = LLVMGetOperand(step, 1);
    LLVMValueRef moved = LLVMBuildInBoundsGEP2(
        b, byte, ir_address(b, LLVMGetOperand(cast, 0), 0, byte), &offset, 1, "");
    for (LLVMUseRef use; (use = LLVMGetFirstUse(step));)
        LLVMSetOperand(LLVMGetUser(use), 0, moved);
    ir_replace(step, NULL);
    ir_replace(cast, NULL);
}

/* Clang 15 to 22 use a bitcast where one side of ?: must become generic. */
static void mend_bitcast(LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    if (ir_space(cast) == IR_PRIVATE && ir_space(source) == IR_GENERIC)
        mend_downcast(cast);
    else
        ir_replace(cast, LLVMBuildPointerCast(ir_before(cast), source, LLVMTypeOf(cast), ""));
}

/* Clang 15 for AMD does the same with the constant from which it fills an array. */
static void mend_constant_bitcasts(LLVMValueRef global)
{
    ir_values casts = {0};
    FOR_USES (use, global) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMBitCast &&
            ir_space(user) != ir_space(global))
            ir_push(&casts, user);
    }
    for (size_t i = 0; i < casts.count; i++)
        LLVMReplaceAllUsesWith(casts.items[i],
                               LLVMConstAddrSpaceCast(global, LLVMTypeOf(casts.items[i])));
    seam_drop_dead_constant_users(global);
    ir_values_free(&casts);
}

void pass_clang_casts(LLVMModuleRef module)
{
    /* No variable is generic, and the GPUs' own targets give constant that number. */
    FOR_GLOBALS (global, module)
        if ((ir_space(global) == IR_CONSTANT || ir_space(global) == IR_GENERIC) &&
            LLVMGetInitializer(global))
            mend_table(global);
    FOR_GLOBALS (global, module)
        mend_constant_bitcasts(global);
    ir_values casts = {0};
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function)
            if (LLVMIsABitCastInst(at) && ir_is_pointer(LLVMTypeOf(at)) &&
                ir_space(at) != ir_space(LLVMGetOperand(at, 0)))
                ir_push(&casts, at);
    for (size_t i = 0; i < casts.count; i++)
        mend_bitcast(casts.items[i]);
    ir_values_free(&casts);
    /* This one gets a generic pointer even in a language that has none. */
    pass_named_spaces(module, "wait_group_events", 1);
}
