/* Moves global variables out of private memory, where OpenCL allows none.
 *
 * LLVM's passes put their constant *tables*, such as the results of a switch, in address space 0,
 * which in SPIR is private. A table moves to constant memory. Clang 15 does the same with the
 * *guard* of a static variable in a C++ function, the flag that says whether the variable has been
 * initialised. A guard is written to, so it moves to global memory.
 *
 * A pointer's address space is part of its type, so a move rebuilds the variable's users. */
#include "legalise/legalise.h"

enum { GUARD_ALIGNMENT = 8 };

/* A data layout names the space of private memory with "-A", as "-A5" for AMD, unless it is 0. */
static bool is_private(LLVMValueRef variable)
{
    const char *layout = LLVMGetDataLayoutStr(LLVMGetGlobalParent(variable));
    return ir_space(variable) == clp_number_after(layout, "-A");
}

/* Whether the value is a table or a guard. */
static bool must_move(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && LLVMGetInitializer(value) && is_private(value) &&
           !clp_starts_with(ir_name(value), "llvm.");
}

static bool mentions_variable_to_move(LLVMValueRef value)
{
    if (!LLVMIsAConstantExpr(value))
        return must_move(value);
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        if (mentions_variable_to_move(LLVMGetOperand(value, i)))
            return true;
    return false;
}

/* In C++'s mangling, the name of a guard starts with _ZGV. */
static bool is_guard(LLVMValueRef variable)
{
    return clp_starts_with(ir_name(variable), "_ZGV") &&
           LLVMIsAConstantInt(LLVMGetInitializer(variable));
}

/* Whether the memory is only loaded or copied from. This finds the table from which Clang fills a
 * C++ member array, which Clang does not mark as constant. */
static bool is_only_read(LLVMValueRef pointer)
{
    FOR_USES (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool copies_from = LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, IR_COPY_TO) != pointer;
        if (copies_from || LLVMIsALoadInst(user))
            continue;
        bool derives_address = LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user) ||
                               LLVMIsAAddrSpaceCastInst(user);
        if (!derives_address || !is_only_read(user))
            return false;
    }
    return true;
}

/* Builds a getelementptr like `gep`, from another pointer. */
static LLVMValueRef repeat_gep(LLVMBuilderRef b, LLVMValueRef gep, LLVMValueRef pointer)
{
    ir_values indexes = {0};
    for (unsigned i = IR_GEP_FIRST_INDEX; i < ir_operand_count(gep); i++)
        ir_push(&indexes, LLVMGetOperand(gep, i));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    LLVMValueRef base = ir_address(b, pointer, 0, type);
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(b, type, base, indexes.items, (unsigned)indexes.count, "");
    ir_values_free(&indexes);
    return address;
}

/* Makes the loads and stores through `old` go through `moved`, which is in another address space.
 * Any other user of `old` must be a getelementptr or a cast, and is deleted. */
static void redirect(LLVMValueRef old, LLVMValueRef moved)
{
    while (LLVMGetFirstUse(old)) {
        LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(old));
        LLVMBuilderRef b = ir_before(user);
        if (LLVMIsALoadInst(user)) {
            LLVMSetOperand(user, IR_LOAD_POINTER, ir_address(b, moved, 0, LLVMTypeOf(user)));
        } else if (LLVMIsAStoreInst(user)) {
            LLVMTypeRef stored = LLVMTypeOf(LLVMGetOperand(user, IR_STORE_VALUE));
            LLVMSetOperand(user, IR_STORE_POINTER, ir_address(b, moved, 0, stored));
        } else {
            LLVMValueRef address = moved;
            if (LLVMIsAGetElementPtrInst(user))
                address = repeat_gep(b, user, moved);
            redirect(user, address);
            ir_replace(user, NULL);
        }
    }
}

/* Starts the function with a private variable that is filled from the moved table. */
static LLVMValueRef build_private_copy(LLVMValueRef function, LLVMValueRef moved)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(moved);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    LLVMValueRef size = ir_i32(LLVMGetTypeContext(type), (unsigned)LLVMABISizeOfType(layout, type));
    unsigned alignment = LLVMGetAlignment(moved);
    LLVMBuilderRef b = ir_before(ir_first(function));
    LLVMValueRef copy = LLVMBuildAlloca(b, type, "");
    LLVMSetAlignment(copy, alignment);
    LLVMBuildMemCpy(b, copy, alignment, moved, alignment, size);
    return copy;
}

/* A table's address that is passed on, as to a call, must stay a private pointer. So each function
 * that uses such a table gets its own copy. */
static void use_private_copy(LLVMValueRef function, LLVMValueRef table, LLVMValueRef moved)
{
    LLVMValueRef copy = NULL;
    FOR_BODY (instruction, function)
        for (unsigned i = 0; i < ir_operand_count(instruction); i++) {
            if (LLVMGetOperand(instruction, i) != table)
                continue;
            if (!copy)
                copy = build_private_copy(function, moved);
            LLVMSetOperand(instruction, i, copy);
        }
}

/* The new guard is always a byte. The optimiser may have made the old one a boolean, which has no
 * place in memory. */
static void move_guard(LLVMModuleRef module, LLVMValueRef guard)
{
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(module));
    bool is_set = !LLVMIsNull(LLVMGetInitializer(guard));
    LLVMValueRef moved = ir_add_variable(module, "guard", IR_GLOBAL, ir_int(byte, is_set ? 1 : 0));
    LLVMSetAlignment(moved, GUARD_ALIGNMENT);
    seam_drop_dead_constant_users(guard);
    redirect(guard, moved);
    LLVMDeleteGlobal(guard);
}

/* Fails for a variable that may be written to, or that another variable's initialiser points to. */
static bool move_table(LLVMModuleRef module, LLVMValueRef table, unsigned space, clp_buf *error)
{
    LLVMValueRef moved = ir_add_variable(module, "table", space, LLVMGetInitializer(table));
    LLVMSetGlobalConstant(moved, true);
    LLVMSetAlignment(moved, LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(module), table));
    seam_drop_dead_constant_users(table);
    if (ir_is_only_loaded(table)) {
        redirect(table, moved);
    } else if (LLVMIsGlobalConstant(table) || is_only_read(table)) {
        FOR_FUNCTIONS (function, module)
            use_private_copy(function, table, moved);
    }
    if (LLVMGetFirstUse(table))
        return clp_fail(error, "the variable '%s' is in no OpenCL address space", ir_name(table));
    LLVMDeleteGlobal(table);
    return true;
}

bool legalise_globals_into(LLVMModuleRef module, unsigned constant_space, clp_buf *error)
{
    ir_values variables = {0};
    FOR_GLOBALS (global, module)
        if (must_move(global))
            ir_push(&variables, global);
    if (!variables.count)
        return true;

    FOR_FUNCTIONS (function, module)
        FOR_BODY (instruction, function)
            ir_expand_constants(instruction, mentions_variable_to_move);
    bool ok = true;
    for (size_t i = 0; ok && i < variables.count; i++) {
        if (is_guard(variables.items[i]))
            move_guard(module, variables.items[i]);
        else
            ok = move_table(module, variables.items[i], constant_space, error);
    }
    ir_values_free(&variables);
    return ok;
}

bool legalise_globals(LLVMModuleRef module, clp_buf *error)
{
    return legalise_globals_into(module, IR_CONSTANT, error);
}
