/* Mends the casts between address spaces that Clang writes wrongly from valid source. The faults
 * are separate, and the comment on each mend describes its own.
 *
 * Several come down to one rule of LLVM's: a bitcast must keep a pointer's address space, and only
 * an addrspacecast may change it. */
#include "frontend/clang.h"
#include "ir/named_spaces.h"

/* The number that NVIDIA's and AMD's targets give to constant memory. In SPIR it means generic, and
 * no variable is generic, so a variable in this space is constant on every target. */
enum { GPU_CONSTANT_SPACE = 4 };

static bool is_constant_table(LLVMValueRef global)
{
    unsigned space = ir_space(global);
    return (space == IR_CONSTANT || space == GPU_CONSTANT_SPACE) && LLVMGetInitializer(global);
}

static void replace_with_global_copy(LLVMValueRef cast, LLVMValueRef table)
{
    LLVMValueRef copy =
        ir_add_variable(LLVMGetGlobalParent(table), "table", IR_GLOBAL, LLVMGetInitializer(table));
    LLVMSetGlobalConstant(copy, true);
    LLVMSetAlignment(copy, LLVMGetAlignment(table));
    LLVMReplaceAllUsesWith(cast, LLVMConstPointerCast(copy, LLVMTypeOf(cast)));
}

/* Clang 15 to 22 read a constexpr array from a table in constant memory, whose address they cast to
 * global. OpenCL has no such cast, so each gets a copy of the table in global memory. */
static void mend_table(LLVMValueRef table)
{
    ir_values casts = {0};
    FOR_USES (use, table)
        if (ir_is_expression(LLVMGetUser(use), LLVMAddrSpaceCast))
            ir_push(&casts, LLVMGetUser(use));
    for (size_t i = 0; i < casts.count; i++)
        replace_with_global_copy(casts.items[i], table);
    seam_drop_dead_constant_users(table);
    ir_values_free(&casts);
}

/* Clang 15 for AMD changes the address space with a bitcast, on the constant from which it fills an
 * array. */
static void mend_constant_bitcasts(LLVMValueRef global)
{
    ir_values casts = {0};
    FOR_USES (use, global) {
        LLVMValueRef user = LLVMGetUser(use);
        if (ir_is_expression(user, LLVMBitCast) && ir_space(user) != ir_space(global))
            ir_push(&casts, user);
    }
    for (size_t i = 0; i < casts.count; i++)
        LLVMReplaceAllUsesWith(casts.items[i],
                               LLVMConstAddrSpaceCast(global, LLVMTypeOf(casts.items[i])));
    seam_drop_dead_constant_users(global);
    ir_values_free(&casts);
}

/* To get from a base class back to the derived one, Clang 15 bitcasts the generic pointer to a
 * private one, steps by some bytes, and casts back. This takes the step on the generic pointer. */
static void mend_downcast(LLVMValueRef cast)
{
    LLVMUseRef use = LLVMGetFirstUse(cast);
    if (!use)
        return;
    LLVMValueRef step = LLVMGetUser(use);
    if (!LLVMIsAGetElementPtrInst(step) || ir_operand_count(step) != IR_GEP_FIRST_INDEX + 1)
        return;
    LLVMBuilderRef b = ir_before(step);
    LLVMTypeRef byte = LLVMGetGEPSourceElementType(step);
    LLVMValueRef offset = LLVMGetOperand(step, IR_GEP_FIRST_INDEX);
    LLVMValueRef base = ir_address(b, LLVMGetOperand(cast, 0), 0, byte);
    LLVMValueRef derived = LLVMBuildInBoundsGEP2(b, byte, base, &offset, 1, "");
    /* The types differ, so LLVMReplaceAllUsesWith cannot do this. */
    while (LLVMGetFirstUse(step)) {
        LLVMValueRef cast_back = LLVMGetUser(LLVMGetFirstUse(step));
        LLVMSetOperand(cast_back, 0, derived);
    }
    ir_replace(step, NULL);
    ir_replace(cast, NULL);
}

/* Clang 15 to 22 use a bitcast where one side of ?: must become generic. */
static void make_space_cast(LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    ir_replace(cast, LLVMBuildPointerCast(ir_before(cast), source, LLVMTypeOf(cast), ""));
}

static bool is_bitcast_between_spaces(LLVMValueRef instruction)
{
    return LLVMIsABitCastInst(instruction) && ir_is_pointer(LLVMTypeOf(instruction)) &&
           ir_space(instruction) != ir_space(LLVMGetOperand(instruction, 0));
}

static void mend_bitcast_instructions(LLVMModuleRef module)
{
    ir_values casts = {0};
    FOR_FUNCTIONS (function, module)
        FOR_BODY (instruction, function)
            if (is_bitcast_between_spaces(instruction))
                ir_push(&casts, instruction);
    for (size_t i = 0; i < casts.count; i++) {
        LLVMValueRef cast = casts.items[i];
        if (ir_space(LLVMGetOperand(cast, 0)) == IR_GENERIC && ir_space(cast) == IR_PRIVATE)
            mend_downcast(cast);
        else
            make_space_cast(cast);
    }
    ir_values_free(&casts);
}

/* Clang passes wait_group_events its list as a generic pointer, even in a version of OpenCL C that
 * has no generic address space. */
static void mend_event_lists(LLVMModuleRef module)
{
    enum { EVENT_COUNT, EVENT_LIST };
    pass_named_spaces(module, "wait_group_events", EVENT_LIST);
}

void pass_clang_casts(LLVMModuleRef module)
{
    FOR_GLOBALS (global, module)
        if (is_constant_table(global))
            mend_table(global);
    FOR_GLOBALS (global, module)
        mend_constant_bitcasts(global);
    mend_bitcast_instructions(module);
    mend_event_lists(module);
}
