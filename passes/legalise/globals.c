/* Tables: passes put their constants, such as a switch's results, in address space 0. That is
 * private memory in OpenCL, where no program-scope variable may live. They move to __constant.
 * Clang 15 does the same with the guard of a C++ function's static, which moves to __global. */
#include "legalise/legalise.h"

/* A layout names the space of private memory, unless that is 0. */
static bool is_private(LLVMValueRef variable)
{
    return ir_space(variable) ==
           clp_number_after(LLVMGetDataLayoutStr(LLVMGetGlobalParent(variable)), "-A");
}

static bool is_private_table(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && LLVMGetInitializer(value) && is_private(value) &&
           !clp_starts_with(ir_name(value), "llvm.");
}

static bool mentions_table(LLVMValueRef value)
{
    for (int i = 0; LLVMIsAConstantExpr(value) && i < LLVMGetNumOperands(value); i++)
        if (mentions_table(LLVMGetOperand(value, (unsigned)i)))
            return true;
    return is_private_table(value);
}

static bool is_guard(LLVMValueRef variable)
{
    return clp_starts_with(ir_name(variable), "_ZGV") &&
           LLVMIsAConstantInt(LLVMGetInitializer(variable));
}

/* Clang does not mark the table as constant that it copies to a C++ member array. */
static bool is_only_read(LLVMValueRef pointer)
{
    FOR_USES (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_address = LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user) ||
                          LLVMIsAAddrSpaceCastInst(user);
        bool is_copied = LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) != pointer;
        if (is_address ? !is_only_read(user) : !is_copied && !LLVMIsALoadInst(user))
            return false;
    }
    return true;
}

static void redirect(LLVMValueRef old, LLVMValueRef moved)
{
    for (LLVMUseRef use; (use = LLVMGetFirstUse(old));) {
        LLVMValueRef user = LLVMGetUser(use), copy = moved;
        LLVMBuilderRef b = ir_before(user);
        if (LLVMIsALoadInst(user)) {
            LLVMSetOperand(user, 0, ir_address(b, moved, 0, LLVMTypeOf(user)));
            continue;
        }
        if (LLVMIsAStoreInst(user)) {
            LLVMSetOperand(user, 1, ir_address(b, moved, 0, LLVMTypeOf(LLVMGetOperand(user, 0))));
            continue;
        }
        if (LLVMIsAGetElementPtrInst(user)) {
            ir_values indexes = {0};
            LLVMTypeRef type = LLVMGetGEPSourceElementType(user);
            for (int i = 1; i < LLVMGetNumOperands(user); i++)
                ir_push(&indexes, LLVMGetOperand(user, (unsigned)i));
            copy = LLVMBuildInBoundsGEP2(b, type, ir_address(b, moved, 0, type), indexes.items,
                                         (unsigned)indexes.count, "");
            ir_values_free(&indexes);
        }
        redirect(user, copy);
        ir_replace(user, NULL);
    }
}

/* For a pointer that must stay private, each function gets its own copy of the table. */
static void copy_to_stack(LLVMValueRef table, LLVMValueRef moved)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(table);
    unsigned alignment = LLVMGetAlignment(moved);
    FOR_FUNCTIONS (function, LLVMGetGlobalParent(table)) {
        LLVMValueRef copy = NULL;
        FOR_BODY (at, function)
            for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++) {
                if (LLVMGetOperand(at, i) != table)
                    continue;
                if (!copy) {
                    LLVMBuilderRef b = ir_before(ir_first(function));
                    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(at));
                    LLVMSetAlignment(copy = LLVMBuildAlloca(b, type, ""), alignment);
                    LLVMBuildMemCpy(b, copy, alignment, moved, alignment,
                                    ir_i32(LLVMGetTypeContext(type),
                                           (unsigned)LLVMABISizeOfType(layout, type)));
                }
                LLVMSetOperand(at, i, copy);
            }
    }
}

/* The optimiser may have made it a boolean, which has no place in memory. */
static void move_guard(LLVMModuleRef module, LLVMValueRef guard)
{
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(module));
    LLVMValueRef start = ir_int(byte, !LLVMIsNull(LLVMGetInitializer(guard)));
    LLVMValueRef moved = ir_add_variable(module, "guard", IR_GLOBAL, start);
    LLVMSetAlignment(moved, 8);
    seam_drop_dead_constant_users(guard);
    redirect(guard, moved);
    LLVMDeleteGlobal(guard);
}

static bool move_table(LLVMModuleRef module, LLVMValueRef table, unsigned space, clp_buf *error)
{
    LLVMValueRef moved = ir_add_variable(module, "table", space, LLVMGetInitializer(table));
    LLVMSetGlobalConstant(moved, true);
    LLVMSetAlignment(moved, LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(module), table));
    seam_drop_dead_constant_users(table);
    if (ir_is_only_loaded(table))
        redirect(table, moved);
    else if (LLVMIsGlobalConstant(table) || is_only_read(table))
        copy_to_stack(table, moved);
    if (LLVMGetFirstUse(table))
        return clp_fail(error, "the variable '%s' is in no OpenCL address space", ir_name(table));
    LLVMDeleteGlobal(table);
    return true;
}

bool legalise_globals_into(LLVMModuleRef module, unsigned constant_space, clp_buf *error)
{
    ir_values tables = {0};
    FOR_GLOBALS (global, module)
        if (is_private_table(global))
            ir_push(&tables, global);
    for (LLVMValueRef f = LLVMGetFirstFunction(module); tables.count && f;
         f = LLVMGetNextFunction(f))
        FOR_BODY (at, f)
            ir_expand_constants(at, mentions_table);
    bool ok = true;
    for (size_t i = 0; ok && i < tables.count; i++)
        if (is_guard(tables.items[i]))
            move_guard(module, tables.items[i]);
        else
            ok = move_table(module, tables.items[i], constant_space, error);
    ir_values_free(&tables);
    return ok;
}

bool legalise_globals(LLVMModuleRef module, clp_buf *error)
{
    return legalise_globals_into(module, IR_CONSTANT, error);
}
