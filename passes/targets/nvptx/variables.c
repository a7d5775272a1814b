/* Initialisers that the back end cannot print, or prints wrongly. */
#include "targets/nvptx/mends.h"

#include <stdlib.h>

/* The back end prints a half as a double, and LLVM 15 cannot print an address with a cast and a
 * step. Both are right as a part of an aggregate. */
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

/* The same layout, in which each vector has the lanes that its room allows. */
static LLVMTypeRef padded_type(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    if (ir_is_vector(type)) {
        uint64_t each = LLVMABISizeOfType(layout, ir_scalar(type));
        unsigned lanes = (unsigned)(LLVMABISizeOfType(layout, type) / each);
        return lanes > ir_lanes(type) ? LLVMVectorType(ir_scalar(type), lanes) : type;
    }
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMArrayType(padded_type(layout, LLVMGetElementType(type)), ir_member_count(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return type;
    unsigned count = ir_member_count(type);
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
    unsigned count = ir_is_vector(type) ? ir_lanes(type) : ir_member_count(type);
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

static bool holds_address(LLVMValueRef constant, bool is_packed)
{
    if (LLVMIsAGlobalValue(constant) || LLVMIsAConstantExpr(constant))
        return is_packed;
    LLVMTypeRef type = LLVMTypeOf(constant);
    is_packed =
        is_packed || (LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMIsPackedStruct(type));
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++)
        if (holds_address(LLVMGetOperand(constant, i), is_packed))
            return true;
    return false;
}

bool nvptx_has_packed_addresses(LLVMModuleRef module)
{
    FOR_GLOBALS (global, module)
        if (LLVMGetInitializer(global) && holds_address(LLVMGetInitializer(global), false))
            return true;
    return false;
}
