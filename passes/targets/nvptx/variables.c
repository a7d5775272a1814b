/* Initialisers that the back end cannot print, or prints wrongly. */
#include "targets/nvptx/mends.h"

#include <stdlib.h>

/* It prints a half as a double, and LLVM 15 cannot print an address with a cast and a step. Both
 * are right as a part of an aggregate. */
void nvptx_wrap_scalars(LLVMModuleRef module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        LLVMValueRef start = LLVMGetInitializer(global);
        if (start &&
            (LLVMIsAConstantExpr(start) || LLVMGetTypeKind(LLVMTypeOf(start)) == LLVMHalfTypeKind))
            ir_retype_variable(global, LLVMConstArray(LLVMTypeOf(start), &start, 1));
    }
}

static unsigned member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength(type);
    default:
        return ir_is_vector(type) ? ir_lanes(type) : 0;
    }
}

/* The same layout, in which each vector has the lanes that its room allows. */
static LLVMTypeRef padded_type(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    if (ir_is_vector(type)) {
        uint64_t each = LLVMABISizeOfType(layout, ir_scalar(type));
        unsigned lanes = (unsigned)(LLVMABISizeOfType(layout, type) / each);
        return lanes > ir_lanes(type) ? LLVMVectorType(ir_scalar(type), lanes) : type;
    }
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMArrayType(padded_type(layout, LLVMGetElementType(type)), member_count(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return type;
    unsigned count = member_count(type);
    LLVMTypeRef *members = clp_zalloc(count, sizeof(LLVMTypeRef));
    bool is_same = true;
    for (unsigned i = 0; i < count; i++) {
        members[i] = padded_type(layout, LLVMStructGetTypeAtIndex(type, i));
        is_same = is_same && members[i] == LLVMStructGetTypeAtIndex(type, i);
    }
    if (!is_same)
        type = LLVMStructTypeInContext(LLVMGetTypeContext(type), members, count,
                                       LLVMIsPackedStruct(type));
    free(members);
    return type;
}

static LLVMValueRef as_padded(LLVMValueRef constant, LLVMTypeRef type)
{
    if (LLVMTypeOf(constant) == type)
        return constant;
    if (LLVMIsUndef(constant))
        return LLVMGetUndef(type);
    if (LLVMIsNull(constant))
        return LLVMConstNull(type);
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    unsigned count = member_count(type);
    ir_values members = {0};
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef member =
            is_struct ? LLVMStructGetTypeAtIndex(type, i) : LLVMGetElementType(type);
        LLVMValueRef old = LLVMGetAggregateElement(constant, i);
        ir_push(&members, old ? as_padded(old, member) : LLVMConstNull(member));
    }
    LLVMValueRef made;
    if (is_struct)
        made = LLVMConstNamedStruct(type, members.items, count);
    else if (ir_is_vector(type))
        made = LLVMConstVector(members.items, count);
    else
        made = LLVMConstArray(LLVMGetElementType(type), members.items, count);
    ir_values_free(&members);
    return made;
}

/* A 3-vector takes the room of four, but the back end prints three lanes and goes straight on. It
 * also makes a variable of that type too small for Clang's stores of four lanes. */
void nvptx_pad_vectors(LLVMModuleRef module)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        LLVMTypeRef type = padded_type(layout, LLVMGlobalGetValueType(global));
        if (LLVMGetInitializer(global) && type != LLVMGlobalGetValueType(global))
            ir_retype_variable(global, as_padded(LLVMGetInitializer(global), type));
    }
}

static bool is_packed_with_pointer(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    (void)layout;
    return LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMIsPackedStruct(type) &&
           ir_holds_pointer(type);
}

bool nvptx_has_packed_addresses(LLVMModuleRef module)
{
    FOR_GLOBALS (global, module)
        if (gpu_holds_type(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(global),
                           is_packed_with_pointer))
            return true;
    return false;
}
