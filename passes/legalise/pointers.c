/* Memory: once no value has an odd type, such types linger in variables, address arithmetic and
 * typed pointers. All of those become plain bytes, and so does a step into a vector. */
#include "legalise/legalise.h"
#include "legalise/split.h"

/* `follows_pointers` ends at a struct, which may point to itself. */
static bool is_odd_in_memory(LLVMTypeRef type, bool follows_pointers)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMArrayTypeKind: /* one of no length is what `extern T table[]` leaves after linking */
        return (follows_pointers && !LLVMGetArrayLength(type)) ||
               is_odd_in_memory(LLVMGetElementType(type), follows_pointers);
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (is_odd_in_memory(LLVMStructGetTypeAtIndex(type, i), false))
                return true;
        return false;
    case LLVMPointerTypeKind:
        return follows_pointers && is_odd_pointer(type);
    default:
        return is_odd_integer(type) || is_odd_vector(type) || ir_int_bits(type) == 1;
    }
}

bool is_odd_pointer(LLVMTypeRef type)
{
    LLVMTypeRef pointee = ir_is_pointer(type) ? seam_pointee(type) : NULL;
    return pointee && is_odd_in_memory(pointee, true);
}

/* The optimiser addresses a union's data in the padding of a vector of three as a fourth lane,
 * which in SPIR-V is out of bounds. And Rusticl 26.2 miscopies from the address of any lane. */
static bool steps_into_vector(LLVMValueRef gep)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 2; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, (unsigned)i);
        if (ir_is_vector(type))
            return true;
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
            type = LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index));
        else
            type = LLVMGetElementType(type);
    }
    return false;
}

static bool has_step_into_vector(LLVMValueRef constant)
{
    if (!LLVMIsAConstantExpr(constant))
        return false;
    if (LLVMGetConstOpcode(constant) == LLVMGetElementPtr && steps_into_vector(constant))
        return true;
    return has_step_into_vector(LLVMGetOperand(constant, 0));
}

static bool needs_bytes(LLVMValueRef at)
{
    if (LLVMIsAGetElementPtrInst(at))
        return steps_into_vector(at) || is_odd_in_memory(LLVMGetGEPSourceElementType(at), true);
    return LLVMIsAAllocaInst(at) && is_odd_in_memory(LLVMGetAllocatedType(at), true);
}

static LLVMTypeRef byte_type(LLVMTypeRef any)
{
    return LLVMInt8TypeInContext(LLVMGetTypeContext(any));
}

static unsigned one_part(LLVMTypeRef type)
{
    (void)type;
    return 1;
}

static LLVMTypeRef allowed_type(LLVMTypeRef type)
{
    return is_odd_pointer(type) ? LLVMPointerType(byte_type(type), LLVMGetPointerAddressSpace(type))
                                : type;
}

static LLVMValueRef take_pointer(LLVMBuilderRef b, LLVMValueRef value, unsigned index)
{
    (void)index;
    return LLVMBuildBitCast(b, value, allowed_type(LLVMTypeOf(value)), "");
}

static LLVMValueRef join_pointer(LLVMBuilderRef b, LLVMTypeRef type, const LLVMValueRef *parts)
{
    return LLVMBuildBitCast(b, parts[0], type, "");
}

static LLVMValueRef build_variable(LLVMBuilderRef b, LLVMValueRef at)
{
    LLVMTypeRef type = LLVMGetAllocatedType(at);
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(ir_module_of(at)), type) *
                    seam_constant_bits(LLVMGetOperand(at, 0), 0);
    LLVMValueRef bytes = LLVMBuildAlloca(b, LLVMArrayType(byte_type(type), (unsigned)size), "");
    LLVMSetAlignment(bytes, LLVMGetAlignment(at));
    return bytes;
}

static LLVMValueRef build_result(splitter *s, LLVMBuilderRef b, LLVMValueRef at)
{
    LLVMTypeRef type = allowed_type(LLVMTypeOf(at));
    LLVMValueRef first = split_operand(s, at, 0)[0], offset;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    switch (opcode) {
    case LLVMAlloca:
        return build_variable(b, at);
    case LLVMGetElementPtr:
        offset = seam_gep_offset(at);
        first = ir_address(b, first, 0, byte_type(type));
        return LLVMBuildGEP2(b, byte_type(type), first, &offset, 1, "");
    case LLVMICmp:
        return LLVMBuildICmp(b, LLVMGetICmpPredicate(at), first, split_operand(s, at, 1)[0], "");
    case LLVMLoad:
        LLVMSetOperand(at, 0, first); /* `at` is ill-typed now, but about to go */
        return ir_load_part(b, at, 0, type);
    default:
        return LLVMIsACastInst(at) ? LLVMBuildCast(b, opcode, first, type, "") : NULL;
    }
}

static bool rewrite(splitter *s, LLVMBuilderRef b, LLVMValueRef at)
{
    if (LLVMIsAStoreInst(at)) {
        LLVMSetOperand(at, 1, split_operand(s, at, 1)[0]);
        ir_store_part(b, at, 0, split_operand(s, at, 0)[0]);
        return true;
    }
    LLVMValueRef result = build_result(s, b, at);
    if (!result)
        return false;
    result = LLVMBuildBitCast(b, result, allowed_type(LLVMTypeOf(at)), "");
    split_define(s, at, &result);
    return true;
}

bool legalise_pointers(LLVMValueRef function, clp_buf *error)
{
    static const split_rules rules = {is_odd_pointer, one_part,    allowed_type, take_pointer,
                                      join_pointer,   needs_bytes, rewrite};
    FOR_BODY (at, function)
        ir_expand_constants(at, has_step_into_vector);
    return split_function(function, &rules, error);
}
