/* Types and constants. */
#include "ir/ir.h"

bool ir_is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

bool ir_is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

unsigned ir_space(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

LLVMTypeRef ir_scalar(LLVMTypeRef type)
{
    return ir_is_vector(type) ? LLVMGetElementType(type) : type;
}

unsigned ir_lanes(LLVMTypeRef type)
{
    return ir_is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

unsigned ir_member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength(type);
    default:
        return 0;
    }
}

unsigned ir_int_bits(LLVMTypeRef type)
{
    type = ir_scalar(type);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

unsigned ir_scalar_bits(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(ir_scalar(type))) {
    case LLVMHalfTypeKind:
        return 16;
    case LLVMFloatTypeKind:
        return 32;
    case LLVMDoubleTypeKind:
        return 64;
    default:
        return ir_int_bits(type);
    }
}

LLVMTypeRef ir_shaped(LLVMTypeRef scalar, LLVMTypeRef shape)
{
    return ir_is_vector(shape) ? LLVMVectorType(scalar, ir_lanes(shape)) : scalar;
}

LLVMTypeRef ir_int_like(LLVMTypeRef shape, unsigned bits)
{
    return ir_shaped(LLVMIntTypeInContext(LLVMGetTypeContext(shape), bits), shape);
}

LLVMValueRef ir_int(LLVMTypeRef type, long long value)
{
    unsigned bits = ir_int_bits(type);
    unsigned long long pattern = (unsigned long long)value;
    if (bits < 64)
        pattern &= (1ULL << bits) - 1;
    LLVMValueRef scalar = LLVMConstInt(ir_scalar(type), pattern, bits > 64);
    if (!ir_is_vector(type))
        return scalar;
    ir_values lanes = {0};
    while (lanes.count < ir_lanes(type))
        ir_push(&lanes, scalar);
    LLVMValueRef vector = LLVMConstVector(lanes.items, ir_lanes(type));
    ir_values_free(&lanes);
    return vector;
}

LLVMValueRef ir_i32(LLVMContextRef context, unsigned value)
{
    return LLVMConstInt(LLVMInt32TypeInContext(context), value, false);
}

bool ir_is_power_of_two(LLVMValueRef value)
{
    uint64_t number = LLVMIsAConstantInt(value) && ir_int_bits(LLVMTypeOf(value)) <= 64
                          ? LLVMConstIntGetZExtValue(value)
                          : 0;
    return number && !(number & (number - 1));
}

bool ir_is_handle(LLVMTypeRef type)
{
    const char *kind = seam_handle_name(type);
    return clp_starts_with(kind, "image") || clp_starts_with(kind, "sampler");
}

bool ir_holds_pointer(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return ir_holds_pointer(LLVMGetElementType(type));
    for (unsigned i = 0;
         LLVMGetTypeKind(type) == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
        if (ir_holds_pointer(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return ir_is_pointer(type) || *seam_handle_name(type);
}

bool ir_is_real(LLVMValueRef value)
{
    return ir_scalar_bits(LLVMTypeOf(value)) && !ir_int_bits(LLVMTypeOf(value));
}
