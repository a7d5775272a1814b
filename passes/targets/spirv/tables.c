/* In SPIR-V a constant array is one instruction, whose length has a limit. So a longer array
 * becomes rows and a rest:
 *
 *     before:  [70000 x i32]
 *     after:   { [8 x [8192 x i32]], [4464 x i32] }
 *
 * Clang makes a packed struct of some arrays, and one with too many members becomes a struct of
 * structs in the same way. Sizes and alignments stay, so the code reads the variable through its
 * old type. */
#include "targets/spirv/limits.h"

enum { ROW = 8192 }; /* elements or members */

static bool is_struct(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static bool is_array(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static bool is_too_long(LLVMTypeRef type)
{
    if (is_array(type))
        return LLVMGetArrayLength(type) > SPIRV_MOST_ELEMENTS;
    return is_struct(type) && LLVMIsPackedStruct(type) &&
           LLVMCountStructElementTypes(type) > SPIRV_MOST_MEMBERS;
}

static bool has_long_part(LLVMTypeRef type)
{
    for (unsigned i = 0; is_struct(type) && i < LLVMCountStructElementTypes(type); i++)
        if (has_long_part(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return is_too_long(type) || (is_array(type) && has_long_part(LLVMGetElementType(type)));
}

/* Makes a constant of these parts: an array if `like` is one, or else a struct. */
static LLVMValueRef aggregate(LLVMTypeRef like, LLVMValueRef *parts, size_t count)
{
    CLP_ASSERT(count > 0);
    if (is_array(like))
        return LLVMConstArray(LLVMTypeOf(parts[0]), parts, (unsigned)count);
    return LLVMConstStructInContext(LLVMGetTypeContext(like), parts, (unsigned)count,
                                    LLVMIsPackedStruct(like));
}

static LLVMValueRef in_rows(LLVMTypeRef like, const ir_values *parts)
{
    CLP_ASSERT(parts->count >= ROW);
    size_t rest = parts->count % ROW;
    size_t rest_start = parts->count - rest;
    ir_values rows = {0};
    size_t at = 0;
    do {
        ir_push(&rows, aggregate(like, parts->items + at, ROW));
        at += ROW;
    } while (at < rest_start);
    LLVMValueRef all_rows = aggregate(like, rows.items, rows.count);
    ir_values_free(&rows);
    if (!rest)
        return all_rows;
    LLVMValueRef both[] = {all_rows, aggregate(like, parts->items + rest_start, rest)};
    bool is_packed = is_struct(like);
    return LLVMConstStructInContext(LLVMGetTypeContext(like), both, 2, is_packed);
}

/* Returns the constant with each long part in rows. The new type depends on the old type alone, so
 * the elements of an array stay alike. */
static LLVMValueRef split(LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (!has_long_part(type))
        return constant;
    ir_values parts = {0};
    for (unsigned i = 0; i < ir_member_count(type); i++)
        ir_push(&parts, split(LLVMGetAggregateElement(constant, i)));
    if (is_too_long(type))
        constant = in_rows(type, &parts);
    else if (parts.count)
        constant = aggregate(type, parts.items, parts.count);
    ir_values_free(&parts);
    return constant;
}

/* Zeros, and a value that is undefined, take one short instruction at any length. */
static bool needs_splitting(LLVMValueRef constant)
{
    if (LLVMIsNull(constant) || LLVMIsUndef(constant) || !has_long_part(LLVMTypeOf(constant)))
        return false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++)
        if (needs_splitting(LLVMGetOperand(constant, i)))
            return true;
    return is_too_long(LLVMTypeOf(constant));
}

/* A step (a getelementptr) into a struct names the struct's type, and a type with too many members
 * must not stay in the module. So the step is made in bytes. It may be an instruction or a
 * constant. */
static void step_by_bytes(LLVMValueRef variable, LLVMValueRef step)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable));
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(step));
    LLVMTypeRef byte = LLVMInt8TypeInContext(context), type = LLVMTypeOf(step);
    LLVMValueRef bytes = LLVMConstPointerCast(variable, LLVMPointerType(byte, ir_space(variable)));
    if (LLVMIsAInstruction(step)) {
        LLVMValueRef offset = seam_gep_offset(step);
        LLVMBuilderRef b = ir_before(step);
        ir_replace(step,
                   LLVMBuildBitCast(b, LLVMBuildGEP2(b, byte, bytes, &offset, 1, ""), type, ""));
        return;
    }
    long long distance;
    if (seam_constant_base(layout, step, &distance) != variable)
        return;
    LLVMValueRef offset = ir_int(LLVMIntPtrTypeInContext(context, layout), distance);
    LLVMValueRef same = LLVMConstPointerCast(LLVMConstGEP2(byte, bytes, &offset, 1), type);
    if (same != step)
        LLVMReplaceAllUsesWith(step, same);
}

/* Rewrites the steps into a variable that was a struct, and had the type `old_pointer`. */
static void forget_members(LLVMValueRef variable, LLVMTypeRef old_pointer)
{
    ir_values steps = {0};
    FOR_USES (use, LLVMConstPointerCast(variable, old_pointer)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) ||
            (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr))
            ir_push(&steps, user);
    }
    for (size_t i = 0; i < steps.count; i++)
        step_by_bytes(variable, steps.items[i]);
    ir_values_free(&steps);
}

void spirv_split_tables(LLVMModuleRef module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        if (!LLVMGetInitializer(global) || !needs_splitting(LLVMGetInitializer(global)))
            continue;
        bool has_members = is_struct(LLVMGlobalGetValueType(global));
        LLVMTypeRef pointer = LLVMTypeOf(global);
        LLVMValueRef variable = ir_retype_variable(global, split(LLVMGetInitializer(global)));
        if (has_members)
            forget_members(variable, pointer);
    }
}
