/* Removes vectors whose length or element type OpenCL lacks, by doing their work on scalars:
 *
 *   before:  %sum = fadd <5 x float> %a, %b
 *   after:   %sum0 = fadd float %a0, %b0  ...  %sum4 = fadd float %a4, %b4
 *
 * These are rules for the walk of split.c, with a vector's lanes as its parts. They also rewrite
 * the bitcasts, loads and stores of any vector of booleans, which LLVM packs into bits and OpenCL
 * does not. The scalars may be odd integers, which integers.c removes next. */
#include "legalise/legalise.h"
#include "legalise/odd_types.h"
#include "legalise/split.h"

/* The positions of operands. */
enum { EXTRACT_VECTOR, EXTRACT_INDEX };
enum { INSERT_VECTOR, INSERT_VALUE, INSERT_INDEX };

static bool is_boolean_vector(LLVMValueRef value)
{
    return ir_is_vector(LLVMTypeOf(value)) && ir_int_bits(LLVMTypeOf(value)) == 1;
}

static bool packs_booleans(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode != LLVMBitCast && opcode != LLVMLoad && opcode != LLVMStore)
        return false;
    return is_boolean_vector(instruction) || is_boolean_vector(LLVMGetOperand(instruction, 0));
}

/* Builds what the instruction does in one lane, from that lane of each operand. NULL for an
 * instruction that does not work lane by lane. */
static LLVMValueRef build_lane(LLVMBuilderRef b, LLVMValueRef instruction, LLVMValueRef *operands)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (LLVMIsABinaryOperator(instruction))
        return LLVMBuildBinOp(b, opcode, operands[0], operands[1], "");
    if (LLVMIsACastInst(instruction))
        return LLVMBuildCast(b, opcode, operands[0], ir_scalar(LLVMTypeOf(instruction)), "");
    switch (opcode) {
    case LLVMFNeg:
        return LLVMBuildFNeg(b, operands[0], "");
    case LLVMICmp:
        return LLVMBuildICmp(b, LLVMGetICmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(b, LLVMGetFCmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMSelect:
        return LLVMBuildSelect(b, operands[IR_SELECT_CONDITION], operands[IR_SELECT_YES],
                               operands[IR_SELECT_NO], "");
    case LLVMGetElementPtr:
        return LLVMBuildGEP2(b, LLVMGetGEPSourceElementType(instruction), operands[IR_GEP_POINTER],
                             &operands[IR_GEP_FIRST_INDEX],
                             ir_operand_count(instruction) - IR_GEP_FIRST_INDEX, "");
    default:
        return NULL;
    }
}

/* Returns a table with a row for each lane, which has that lane of each operand. An operand that is
 * a scalar, as those of a getelementptr may be, serves in every row. */
static LLVMValueRef *operands_by_lane(splitter *s, LLVMValueRef instruction)
{
    unsigned lanes = ir_lanes(LLVMTypeOf(instruction)), count = ir_operand_count(instruction);
    LLVMValueRef *table = split_array(s, (size_t)lanes * count);
    for (unsigned i = 0; i < count; i++) {
        const LLVMValueRef *parts = split_operand(s, instruction, i);
        bool is_vector = ir_is_vector(LLVMTypeOf(LLVMGetOperand(instruction, i)));
        for (unsigned lane = 0; lane < lanes; lane++)
            table[lane * count + i] = parts[is_vector ? lane : 0];
    }
    return table;
}

static bool rewrite_lanewise(splitter *s, LLVMBuilderRef b, LLVMValueRef instruction)
{
    unsigned lanes = ir_lanes(LLVMTypeOf(instruction));
    LLVMValueRef *table = operands_by_lane(s, instruction);
    LLVMValueRef *out = split_array(s, lanes);
    for (unsigned lane = 0; lane < lanes; lane++) {
        LLVMValueRef *operands = &table[(size_t)lane * ir_operand_count(instruction)];
        out[lane] = build_lane(b, instruction, operands);
        if (!out[lane])
            return false;
        /* The builder may have folded the instruction to its operand, whose flags must stay. */
        if (out[lane] != operands[0])
            seam_copy_flags(out[lane], instruction);
    }
    split_define(s, instruction, out);
    return true;
}

/* Builds the lanes of `type` that have the same bits as `from`, the lanes of `from_type`. */
static const LLVMValueRef *reinterpret(splitter *s, LLVMBuilderRef b, const LLVMValueRef *from,
                                       LLVMTypeRef from_type, LLVMTypeRef type)
{
    LLVMTypeRef element = ir_scalar(type);
    LLVMTypeRef as_integer = ir_int_like(element, ir_scalar_bits(type));
    LLVMValueRef *out = split_repack(s, b, from, ir_lanes(from_type), ir_scalar_bits(from_type),
                                     as_integer, ir_lanes(type));
    for (unsigned i = 0; i < ir_lanes(type); i++)
        out[i] = LLVMBuildBitCast(b, out[i], element, "");
    return out;
}

/* Builds `index == lane`. An index may be known only at run time, so extracting and inserting
 * become a select for each lane. For a constant index those selects fold away. */
static LLVMValueRef is_lane(LLVMBuilderRef b, LLVMValueRef index, unsigned lane)
{
    LLVMTypeRef type = ir_int_like(LLVMTypeOf(index), 32);
    index = LLVMBuildIntCast2(b, index, type, false, "");
    return LLVMBuildICmp(b, LLVMIntEQ, index, ir_int(type, lane), "");
}

static void rewrite_extract(splitter *s, LLVMBuilderRef b, LLVMValueRef extract)
{
    unsigned lanes = ir_lanes(LLVMTypeOf(LLVMGetOperand(extract, EXTRACT_VECTOR)));
    LLVMValueRef index = LLVMGetOperand(extract, EXTRACT_INDEX);
    const LLVMValueRef *in = split_operand(s, extract, EXTRACT_VECTOR);
    LLVMValueRef result = in[0];
    for (unsigned i = 1; i < lanes; i++)
        result = ir_select(b, is_lane(b, index, i), in[i], result);
    split_replace(extract, result);
}

static void rewrite_insert(splitter *s, LLVMBuilderRef b, LLVMValueRef insert)
{
    unsigned lanes = ir_lanes(LLVMTypeOf(insert));
    LLVMValueRef value = LLVMGetOperand(insert, INSERT_VALUE);
    LLVMValueRef index = LLVMGetOperand(insert, INSERT_INDEX);
    const LLVMValueRef *in = split_operand(s, insert, INSERT_VECTOR);
    LLVMValueRef *out = split_array(s, lanes);
    for (unsigned i = 0; i < lanes; i++)
        out[i] = ir_select(b, is_lane(b, index, i), value, in[i]);
    split_define(s, insert, out);
}

/* A shuffle's mask counts through both operands' lanes. It is negative for an undefined lane. */
static void rewrite_shuffle(splitter *s, LLVMValueRef shuffle)
{
    LLVMTypeRef type = LLVMTypeOf(shuffle);
    const LLVMValueRef *first = split_operand(s, shuffle, 0);
    const LLVMValueRef *second = split_operand(s, shuffle, 1);
    int operand_lanes = (int)ir_lanes(LLVMTypeOf(LLVMGetOperand(shuffle, 0)));
    LLVMValueRef *out = split_array(s, ir_lanes(type));
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        int from = LLVMGetMaskValue(shuffle, i);
        if (from < 0)
            out[i] = LLVMConstNull(ir_scalar(type));
        else if (from < operand_lanes)
            out[i] = first[from];
        else
            out[i] = second[from - operand_lanes];
    }
    split_define(s, shuffle, out);
}

/* The bits that one lane of `type` takes in the memory of a load or a store. Lanes that are whole
 * bytes are accessed one by one. Any others lie packed, and are accessed as one integer. */
static unsigned lane_bits_in_memory(LLVMValueRef access, LLVMTypeRef type)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(access));
    return (unsigned)LLVMSizeOfTypeInBits(layout, ir_scalar(type));
}

static LLVMTypeRef packed_type(LLVMTypeRef type, unsigned lane_bits)
{
    return LLVMIntTypeInContext(LLVMGetTypeContext(type), lane_bits * ir_lanes(type));
}

static void rewrite_load(splitter *s, LLVMBuilderRef b, LLVMValueRef load)
{
    LLVMTypeRef type = LLVMTypeOf(load);
    unsigned bits = lane_bits_in_memory(load, type);
    if (bits % 8 != 0) {
        LLVMTypeRef packed = packed_type(type, bits);
        LLVMValueRef whole = ir_load_part(b, load, 0, packed);
        split_define(s, load, reinterpret(s, b, &whole, packed, type));
        return;
    }
    LLVMValueRef *out = split_array(s, ir_lanes(type));
    for (unsigned i = 0; i < ir_lanes(type); i++)
        out[i] = ir_load_part(b, load, i * bits / 8, ir_scalar(type));
    split_define(s, load, out);
}

static void rewrite_store(splitter *s, LLVMBuilderRef b, LLVMValueRef store)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(store, IR_STORE_VALUE));
    unsigned bits = lane_bits_in_memory(store, type);
    const LLVMValueRef *in = split_operand(s, store, IR_STORE_VALUE);
    if (bits % 8 != 0) {
        LLVMValueRef whole = reinterpret(s, b, in, type, packed_type(type, bits))[0];
        ir_store_part(b, store, 0, whole);
        return;
    }
    for (unsigned i = 0; i < ir_lanes(type); i++)
        ir_store_part(b, store, i * bits / 8, in[i]);
}

static bool rewrite(splitter *s, LLVMBuilderRef b, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMTypeRef operand_type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    if (opcode == LLVMExtractElement)
        rewrite_extract(s, b, instruction);
    else if (opcode == LLVMInsertElement)
        rewrite_insert(s, b, instruction);
    else if (opcode == LLVMShuffleVector)
        rewrite_shuffle(s, instruction);
    else if (opcode == LLVMLoad)
        rewrite_load(s, b, instruction);
    else if (opcode == LLVMStore)
        rewrite_store(s, b, instruction);
    else if (opcode == LLVMBitCast && ir_lanes(type) != ir_lanes(operand_type))
        split_define(s, instruction,
                     reinterpret(s, b, split_operand(s, instruction, 0), operand_type, type));
    else
        return rewrite_lanewise(s, b, instruction);
    return true;
}

bool legalise_vectors(LLVMValueRef function, clp_buf *error)
{
    static const split_rules rules = {
        .is_forbidden = is_odd_vector,
        .part_count = ir_lanes,
        .part_type = ir_scalar,
        .take_part = ir_lane,
        .join = ir_gather,
        .also_wants = packs_booleans,
        .rewrite = rewrite,
    };
    return split_function(function, &rules, error);
}
