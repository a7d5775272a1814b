#include "legalise/odd_types.h"

bool is_odd_integer(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return false;
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits != 1 && bits != 8 && bits != 16 && bits != 32 && bits != 64;
}

bool is_odd_vector(LLVMTypeRef type)
{
    if (!ir_is_vector(type))
        return false;
    unsigned lanes = ir_lanes(type);
    bool has_odd_length = lanes != 2 && lanes != 3 && lanes != 4 && lanes != 8 && lanes != 16;
    return has_odd_length || ir_is_pointer(ir_scalar(type)) || is_odd_integer(ir_scalar(type));
}

bool is_odd_pointer(LLVMTypeRef type)
{
    if (!ir_is_pointer(type))
        return false;
    LLVMTypeRef pointee = seam_pointee(type);
    return pointee && is_odd_in_memory(pointee);
}

bool is_odd_type(LLVMTypeRef type)
{
    return is_odd_integer(type) || is_odd_vector(type) || is_odd_pointer(type);
}

/* Looks through arrays and structs, but not through pointers: a struct may point to itself. */
static bool holds_odd_value(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMArrayTypeKind:
        return holds_odd_value(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (holds_odd_value(LLVMStructGetTypeAtIndex(type, i)))
                return true;
        return false;
    default:
        return is_odd_integer(type) || is_odd_vector(type) || ir_int_bits(type) == 1;
    }
}

bool is_odd_in_memory(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMArrayTypeKind: /* `extern T table[]` leaves an array of no length after linking */
        return LLVMGetArrayLength(type) == 0 || is_odd_in_memory(LLVMGetElementType(type));
    case LLVMPointerTypeKind:
        return is_odd_pointer(type);
    default:
        return holds_odd_value(type);
    }
}
