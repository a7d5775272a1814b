/* After vectors.c, integers.c and booleans.c, no value has an odd type. But such types linger where
 * they only describe memory: in variables, in getelementptrs, and in the typed pointers of older
 * LLVMs. This step turns them all into plain bytes:
 *
 *   alloca <5 x i32>                       becomes   alloca [32 x i8]
 *   getelementptr i24, ptr %p, i64 %i      becomes   getelementptr i8, ptr %p, i64 (%i * 4)
 *
 * A getelementptr that leads into a vector is counted in bytes too. The walk is that of split.c,
 * where an odd pointer has one part: the same address, as a pointer to bytes. */
#include "legalise/legalise.h"
#include "legalise/odd_types.h"
#include "legalise/split.h"

/* Whether a getelementptr finds the address of a lane. There are two reasons to avoid that. The
 * optimiser addresses a union's data in the padding of a vector of three as a fourth lane, which in
 * SPIR-V is out of bounds. And Rusticl 26.2 copies wrongly from the address of any lane. */
static bool steps_into_vector(LLVMValueRef gep)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = IR_GEP_INNER_INDEXES; i < ir_operand_count(gep); i++) {
        if (ir_is_vector(type))
            return true;
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
            type = LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index));
        else
            type = LLVMGetElementType(type);
    }
    return false;
}

/* Follows a constant address back through the casts and getelementptrs that it is made of. */
static bool has_step_into_vector(LLVMValueRef constant)
{
    if (!LLVMIsAConstantExpr(constant))
        return false;
    if (LLVMGetConstOpcode(constant) == LLVMGetElementPtr && steps_into_vector(constant))
        return true;
    return has_step_into_vector(LLVMGetOperand(constant, 0));
}

/* Whether an instruction must be rewritten even if it involves no odd pointer. */
static bool needs_bytes(LLVMValueRef instruction)
{
    if (LLVMIsAGetElementPtrInst(instruction))
        return steps_into_vector(instruction) ||
               is_odd_in_memory(LLVMGetGEPSourceElementType(instruction));
    return LLVMIsAAllocaInst(instruction) && is_odd_in_memory(LLVMGetAllocatedType(instruction));
}

/* i8, in the context of the given type. */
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
    if (!is_odd_pointer(type))
        return type;
    return LLVMPointerType(byte_type(type), LLVMGetPointerAddressSpace(type));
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

/* An operand, as a pointer to bytes if it was an odd pointer. */
static LLVMValueRef allowed_operand(splitter *s, LLVMValueRef instruction, unsigned index)
{
    return split_operand(s, instruction, index)[0];
}

static LLVMValueRef build_byte_array(LLVMBuilderRef b, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(variable));
    LLVMValueRef count = LLVMGetOperand(variable, IR_ALLOCA_COUNT);
    CLP_ASSERT(LLVMIsAConstantInt(count)); /* split_function has run legalise_blocks */
    uint64_t size = LLVMABISizeOfType(layout, type) * seam_constant_bits(count, 0);
    LLVMValueRef bytes = LLVMBuildAlloca(b, LLVMArrayType(byte_type(type), (unsigned)size), "");
    LLVMSetAlignment(bytes, LLVMGetAlignment(variable));
    return bytes;
}

static LLVMValueRef build_byte_step(LLVMBuilderRef b, LLVMValueRef gep, LLVMValueRef pointer)
{
    LLVMTypeRef byte = byte_type(LLVMTypeOf(gep));
    LLVMValueRef offset = seam_gep_offset(gep);
    LLVMValueRef base = ir_address(b, pointer, 0, byte);
    return LLVMBuildGEP2(b, byte, base, &offset, 1, "");
}

/* Builds the instruction again without odd types. NULL if there is no rule for it. */
static LLVMValueRef build_result(splitter *s, LLVMBuilderRef b, LLVMValueRef instruction)
{
    LLVMTypeRef type = allowed_type(LLVMTypeOf(instruction));
    LLVMValueRef first = allowed_operand(s, instruction, 0);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMAlloca:
        return build_byte_array(b, instruction);
    case LLVMGetElementPtr:
        return build_byte_step(b, instruction, first);
    case LLVMICmp:
        return LLVMBuildICmp(b, LLVMGetICmpPredicate(instruction), first,
                             allowed_operand(s, instruction, 1), "");
    case LLVMLoad:
        /* ir_load_part takes its address from the old load. That load's types no longer agree after
         * this change, but it is about to be deleted. */
        LLVMSetOperand(instruction, IR_LOAD_POINTER, first);
        return ir_load_part(b, instruction, 0, type);
    default:
        if (!LLVMIsACastInst(instruction))
            return NULL;
        return LLVMBuildCast(b, opcode, first, type, "");
    }
}

static bool rewrite(splitter *s, LLVMBuilderRef b, LLVMValueRef instruction)
{
    if (LLVMIsAStoreInst(instruction)) {
        LLVMSetOperand(instruction, IR_STORE_POINTER,
                       allowed_operand(s, instruction, IR_STORE_POINTER));
        ir_store_part(b, instruction, 0, allowed_operand(s, instruction, IR_STORE_VALUE));
        return true;
    }
    LLVMValueRef result = build_result(s, b, instruction);
    if (!result)
        return false;
    result = LLVMBuildBitCast(b, result, allowed_type(LLVMTypeOf(instruction)), "");
    split_define(s, instruction, &result);
    return true;
}

bool legalise_pointers(LLVMValueRef function, clp_buf *error)
{
    static const split_rules rules = {
        .is_forbidden = is_odd_pointer,
        .part_count = one_part,
        .part_type = allowed_type,
        .take_part = take_pointer,
        .join = join_pointer,
        .also_wants = needs_bytes,
        .rewrite = rewrite,
    };
    FOR_BODY (instruction, function)
        ir_expand_constants(instruction, has_step_into_vector);
    return split_function(function, &rules, error);
}
