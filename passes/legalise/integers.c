/* Removes integers of a width that OpenCL lacks, such as i33 or i128.
 *
 * Each becomes a list of *limbs*: one i32 if it has at most 32 bits, and otherwise as many i64s as
 * it needs. split.c walks the function, limbs.c has the arithmetic, and this file has the rules for
 * the other instructions: casts, loads, stores, switches and indexes.
 *
 *   before:  %sum = add i24 %a, %b
 *   after:   %wide = add i32 %a, %b;  %sum = and i32 %wide, 0xffffff */
#include "ir/metadata.h"
#include "legalise/legalise.h"
#include "legalise/limbs.h"
#include "legalise/odd_types.h"

enum { FULL_LIMB_BYTES = FULL_LIMB_BITS / 8 };

/* An integer that is no constant has an allowed type here, and so only one limb. */
static LLVMValueRef take_limb(LLVMBuilderRef b, LLVMValueRef value, unsigned index)
{
    LLVMTypeRef type = limb_type(LLVMTypeOf(value));
    if (LLVMIsAConstantInt(value))
        return LLVMConstInt(type, seam_constant_bits(value, index * FULL_LIMB_BITS), false);
    return LLVMBuildZExtOrBitCast(b, value, type, "");
}

static LLVMValueRef join_limbs(LLVMBuilderRef b, LLVMTypeRef type, limbs value)
{
    return LLVMBuildTruncOrBitCast(b, value[0], type, "");
}

/* For a value that is no integer, the shape's width and count are 0. */
static limb_shape shape_of(splitter *s, LLVMBuilderRef b, LLVMValueRef value)
{
    return limb_shape_of(s, b, LLVMTypeOf(value));
}

/* The value's lowest limb, with any spare bits filled by zeros or by the sign. */
static LLVMValueRef low_limb(splitter *s, LLVMBuilderRef b, LLVMValueRef value, bool is_signed)
{
    limb_shape shape = shape_of(s, b, value);
    limbs parts = split_parts(s, value);
    if (is_signed)
        parts = limbs_signed(&shape, parts);
    return parts[0];
}

static void rewrite_arithmetic(splitter *s, LLVMBuilderRef b, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    limb_shape shape = shape_of(s, b, LLVMGetOperand(instruction, 0));
    limbs left = split_operand(s, instruction, 0);
    limbs right = split_operand(s, instruction, 1);
    if (opcode == LLVMICmp)
        split_replace(instruction,
                      limbs_compare(&shape, LLVMGetICmpPredicate(instruction), left, right));
    else
        split_define(s, instruction, limbs_binary(&shape, opcode, left, right));
}

/* Packs the lanes of a vector into limbs, as for <3 x i8> to i24. */
static limbs pack_lanes(splitter *s, LLVMBuilderRef b, LLVMValueRef vector, LLVMTypeRef integer)
{
    LLVMTypeRef type = LLVMTypeOf(vector);
    LLVMValueRef *lanes = split_array(s, ir_lanes(type));
    for (unsigned i = 0; i < ir_lanes(type); i++)
        lanes[i] = ir_lane(b, vector, i);
    return split_repack(s, b, lanes, ir_lanes(type), ir_scalar_bits(type), limb_type(integer),
                        limb_count(integer));
}

/* The reverse: makes a value of `type` from the limbs of an odd integer. */
static LLVMValueRef unpack_lanes(splitter *s, LLVMBuilderRef b, LLVMValueRef integer,
                                 LLVMTypeRef type)
{
    limb_shape shape = shape_of(s, b, integer);
    LLVMTypeRef as_integers = ir_int_like(type, ir_scalar_bits(type));
    const LLVMValueRef *lanes =
        split_repack(s, b, split_parts(s, integer), shape.count, shape.limb_bits,
                     ir_scalar(as_integers), ir_lanes(type));
    return LLVMBuildBitCast(b, ir_gather(b, as_integers, lanes), type, "");
}

static void rewrite_bitcast(splitter *s, LLVMBuilderRef b, LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    LLVMTypeRef to = LLVMTypeOf(cast);
    if (LLVMTypeOf(source) == to)
        split_define(s, cast, split_parts(s, source));
    else if (is_odd_integer(to))
        split_define(s, cast, pack_lanes(s, b, source, to));
    else
        split_replace(cast, unpack_lanes(s, b, source, to));
}

/* For any cast but a bitcast. False for one between floating point and more than 64 bits. */
static bool rewrite_cast(splitter *s, LLVMBuilderRef b, LLVMValueRef cast)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(cast);
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    limb_shape from = shape_of(s, b, source), to = shape_of(s, b, cast);
    bool from_integer = from.width > 0, to_integer = to.width > 0;
    if (from_integer && to_integer) {
        split_define(s, cast, limbs_resize(&from, split_parts(s, source), &to, opcode == LLVMSExt));
        return true;
    }
    /* The other side is a pointer or floating point. One limb holds any address. */
    bool is_address = opcode == LLVMIntToPtr || opcode == LLVMPtrToInt;
    if (!is_address && (from.count > 1 || to.count > 1))
        return false;
    if (from_integer) {
        LLVMValueRef limb = low_limb(s, b, source, opcode == LLVMSIToFP);
        split_replace(cast, LLVMBuildCast(b, opcode, limb, LLVMTypeOf(cast), ""));
    } else {
        limb_shape one_limb = limb_shape_of(s, b, to.type);
        LLVMValueRef limb = LLVMBuildCast(b, opcode, source, to.type, "");
        split_define(s, cast, limbs_resize(&one_limb, &limb, &to, false));
    }
    return true;
}

/* A load or a store must touch no bytes but the integer's own, so it is done in pieces of 8, 4, 2
 * and 1 bytes. The pieces only get smaller, so each lies within one limb. */
typedef struct {
    unsigned offset, size; /* in bytes; the size is 0 past the integer's end */
} piece;

static piece piece_at(const limb_shape *shape, unsigned offset)
{
    unsigned bytes_left = (shape->width + 7) / 8 - offset;
    unsigned size = FULL_LIMB_BYTES;
    while (size > bytes_left)
        size /= 2;
    return (piece){offset, size};
}

static piece next_piece(const limb_shape *shape, piece last)
{
    return piece_at(shape, last.offset + last.size);
}

/* The number of bits that lie below the piece in its limb. */
static LLVMValueRef shift_of(const limb_shape *shape, piece part)
{
    return ir_int(shape->type, (part.offset % FULL_LIMB_BYTES) * 8LL);
}

static void rewrite_load(splitter *s, LLVMBuilderRef b, LLVMValueRef load)
{
    limb_shape shape = shape_of(s, b, load);
    LLVMValueRef *loaded = split_array(s, shape.count);
    for (piece part = piece_at(&shape, 0); part.size; part = next_piece(&shape, part)) {
        LLVMTypeRef type = ir_int_like(shape.type, part.size * 8);
        LLVMValueRef bits = ir_load_part(b, load, part.offset, type);
        bits = LLVMBuildZExtOrBitCast(b, bits, shape.type, "");
        LLVMValueRef *limb = &loaded[part.offset / FULL_LIMB_BYTES];
        if (*limb)
            *limb = LLVMBuildOr(b, *limb, LLVMBuildShl(b, bits, shift_of(&shape, part), ""), "");
        else
            *limb = bits;
    }
    split_define(s, load, limbs_clean(&shape, loaded));
}

static void rewrite_store(splitter *s, LLVMBuilderRef b, LLVMValueRef store)
{
    limb_shape shape = shape_of(s, b, LLVMGetOperand(store, IR_STORE_VALUE));
    limbs stored = split_operand(s, store, IR_STORE_VALUE);
    for (piece part = piece_at(&shape, 0); part.size; part = next_piece(&shape, part)) {
        LLVMTypeRef type = ir_int_like(shape.type, part.size * 8);
        LLVMValueRef limb = stored[part.offset / FULL_LIMB_BYTES];
        LLVMValueRef bits = LLVMBuildLShr(b, limb, shift_of(&shape, part), "");
        ir_store_part(b, store, part.offset, LLVMBuildTruncOrBitCast(b, bits, type, ""));
    }
}

/* Builds the number of the switch's successor that `value` leads to, where 0 is the default. */
static LLVMValueRef find_successor(const limb_shape *shape, LLVMValueRef branch, limbs value)
{
    LLVMValueRef number = LLVMConstNull(shape->type);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++) {
        limbs label = split_parts(shape->splitter, seam_case_value(branch, i));
        LLVMValueRef matches = limbs_compare(shape, LLVMIntEQ, value, label);
        number = ir_select(shape->builder, matches, ir_int(shape->type, i), number);
    }
    return number;
}

/* The new switch is on the limb if there is only one, and otherwise on the successor's number. */
static void rewrite_switch(splitter *s, LLVMBuilderRef b, LLVMValueRef branch)
{
    limb_shape shape = shape_of(s, b, LLVMGetOperand(branch, 0));
    limbs value = split_operand(s, branch, 0);
    LLVMValueRef key = value[0];
    if (shape.count > 1)
        key = find_successor(&shape, branch, value);

    unsigned successors = LLVMGetNumSuccessors(branch);
    LLVMValueRef made = LLVMBuildSwitch(b, key, LLVMGetSuccessor(branch, 0), successors);
    for (unsigned i = 1; i < successors; i++) {
        LLVMValueRef label =
            shape.count > 1 ? ir_int(shape.type, i) : take_limb(b, seam_case_value(branch, i), 0);
        LLVMAddCase(made, label, LLVMGetSuccessor(branch, i));
    }
    unsigned loop_hints = md_kind(LLVMGetTypeContext(shape.type), "llvm.loop");
    LLVMSetMetadata(made, loop_hints, LLVMGetMetadata(branch, loop_hints));
}

/* For an instruction whose odd operands are indexes or counts, for which one limb is enough. */
static void rewrite_indexes(splitter *s, LLVMBuilderRef b, LLVMValueRef instruction, bool is_signed)
{
    for (unsigned i = 0; i < ir_operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (is_odd_integer(LLVMTypeOf(operand)))
            LLVMSetOperand(instruction, i, low_limb(s, b, operand, is_signed));
    }
    split_keep(s);
}

static bool rewrite(splitter *s, LLVMBuilderRef b, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (LLVMIsABinaryOperator(instruction) || opcode == LLVMICmp)
        rewrite_arithmetic(s, b, instruction);
    else if (opcode == LLVMBitCast)
        rewrite_bitcast(s, b, instruction);
    else if (LLVMIsACastInst(instruction))
        return rewrite_cast(s, b, instruction);
    else if (opcode == LLVMLoad)
        rewrite_load(s, b, instruction);
    else if (opcode == LLVMStore)
        rewrite_store(s, b, instruction);
    else if (opcode == LLVMSwitch)
        rewrite_switch(s, b, instruction);
    else if (opcode == LLVMGetElementPtr)
        rewrite_indexes(s, b, instruction, true);
    else if (opcode == LLVMAlloca || opcode == LLVMExtractElement || opcode == LLVMInsertElement)
        rewrite_indexes(s, b, instruction, false);
    else
        return false;
    return true;
}

bool legalise_integers(LLVMValueRef function, clp_buf *error)
{
    static const split_rules rules = {
        .is_forbidden = is_odd_integer,
        .part_count = limb_count,
        .part_type = limb_type,
        .take_part = take_limb,
        .join = join_limbs,
        .rewrite = rewrite,
    };
    return split_function(function, &rules, error);
}
