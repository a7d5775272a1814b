/* Mends for the initialisers of variables, where the back end cannot print them or prints them
 * wrongly. Each gives the variable another type that has the same bytes. */
#include "targets/nvptx/mends.h"

#include <stdlib.h>

/* The back end prints a half as a double, and LLVM 15 cannot print an address with a cast and an
 * offset. Both come out right inside an aggregate, so such a variable becomes an array of one. */
void nvptx_wrap_scalars(LLVMModuleRef module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global); /* retyping deletes the variable */
        LLVMValueRef value = LLVMGetInitializer(global);
        if (!value)
            continue;
        if (LLVMIsAConstantExpr(value) || LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMHalfTypeKind)
            ir_retype_variable(global, LLVMConstArray(LLVMTypeOf(value), &value, 1));
    }
}

/* A type of the same layout, in which each vector has all the lanes that it takes room for. Where
 * nothing changes, this is `type` itself. */
static LLVMTypeRef padded_type(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    if (ir_is_vector(type)) {
        uint64_t lane_size = LLVMABISizeOfType(layout, ir_scalar(type));
        unsigned lanes = (unsigned)(LLVMABISizeOfType(layout, type) / lane_size);
        return lanes > ir_lanes(type) ? LLVMVectorType(ir_scalar(type), lanes) : type;
    }
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMArrayType(padded_type(layout, LLVMGetElementType(type)), ir_member_count(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return type;
    unsigned count = ir_member_count(type);
    LLVMTypeRef *members = clp_zalloc(count, sizeof(LLVMTypeRef));
    bool has_changed = false;
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef member = LLVMStructGetTypeAtIndex(type, i);
        members[i] = padded_type(layout, member);
        if (members[i] != member)
            has_changed = true;
    }
    if (has_changed)
        type = LLVMStructTypeInContext(LLVMGetTypeContext(type), members, count,
                                       LLVMIsPackedStruct(type));
    free(members);
    return type;
}

/* Rebuilds a constant in `type`, which is the padded_type of its own. The new lanes are 0. */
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
        if (old)
            ir_push(&members, as_padded(old, member));
        else
            ir_push(&members, LLVMConstNull(member));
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

/* A 3-vector takes the room of four lanes, but the back end prints three and goes straight on to
 * what follows. It also makes a variable of that type too small for Clang's stores, which write
 * four lanes. So the 3-vectors in variables become 4-vectors. */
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

/* Whether the constant has an address inside a packed struct. `is_packed` says that the constant is
 * itself inside such a struct. */
static bool holds_packed_address(LLVMValueRef constant, bool is_packed)
{
    if (LLVMIsAGlobalValue(constant) || LLVMIsAConstantExpr(constant))
        return is_packed;
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMIsPackedStruct(type))
        is_packed = true;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++)
        if (holds_packed_address(LLVMGetOperand(constant, i), is_packed))
            return true;
    return false;
}

bool nvptx_has_packed_addresses(LLVMModuleRef module)
{
    FOR_GLOBALS (global, module)
        if (LLVMGetInitializer(global) && holds_packed_address(LLVMGetInitializer(global), false))
            return true;
    return false;
}
