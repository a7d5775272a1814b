/* Integers of a width that OpenCL lacks move into 32 or 64 bits, or into several 64-bit limbs. */
#include "legalise/legalise.h"
#include "legalise/limbs.h"

bool is_odd_integer(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return false;
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits != 1 && bits != 8 && bits != 16 && bits != 32 && bits != 64;
}

static LLVMValueRef take_limb(LLVMBuilderRef b, LLVMValueRef value, unsigned index)
{
    LLVMTypeRef type = limb_type(LLVMTypeOf(value));
    if (LLVMIsAConstantInt(value))
        return LLVMConstInt(type, seam_constant_bits(value, index * 64), false);
    return LLVMBuildZExtOrBitCast(b, value, type, "");
}

static LLVMValueRef join_limbs(LLVMBuilderRef b, LLVMTypeRef type, limbs value)
{
    return LLVMBuildTruncOrBitCast(b, value[0], type, "");
}

static limb_shape shape_of(splitter *s, LLVMBuilderRef b, LLVMValueRef value)
{
    return limb_shape_of(s, b, LLVMTypeOf(value));
}

/* The lowest limb, extended to its whole type. */
static LLVMValueRef low_limb(splitter *s, LLVMBuilderRef b, LLVMValueRef value, bool is_signed)
{
    limb_shape shape = shape_of(s, b, value);
    limbs parts = split_parts(s, value);
    return (is_signed ? limbs_signed(&shape, parts) : parts)[0];
}

static void rewrite_bitcast(splitter *s, LLVMBuilderRef b, LLVMValueRef at)
{
    LLVMValueRef source = LLVMGetOperand(at, 0);
    LLVMTypeRef from = LLVMTypeOf(source), to = LLVMTypeOf(at);
    if (from == to) {
        split_define(s, at, split_parts(s, source));
        return;
    }
    if (is_odd_integer(to)) {
        LLVMValueRef *lanes = split_array(s, ir_lanes(from));
        for (unsigned i = 0; i < ir_lanes(from); i++)
            lanes[i] = ir_lane(b, source, i);
        split_define(s, at,
                     split_repack(s, b, lanes, ir_lanes(from), ir_scalar_bits(from), limb_type(to),
                                  limb_count(to)));
        return;
    }
    limb_shape shape = shape_of(s, b, source);
    LLVMTypeRef bits = ir_int_like(to, ir_scalar_bits(to));
    limbs lanes = split_repack(s, b, split_parts(s, source), shape.count, shape.limb_bits,
                               ir_scalar(bits), ir_lanes(to));
    split_replace(at, LLVMBuildBitCast(b, ir_gather(b, bits, lanes), to, ""));
}

static bool rewrite_cast(splitter *s, LLVMBuilderRef b, LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    LLVMValueRef source = LLVMGetOperand(at, 0);
    limb_shape from = shape_of(s, b, source), to = shape_of(s, b, at);
    bool is_address = opcode == LLVMIntToPtr || opcode == LLVMPtrToInt;
    if (from.width && to.width) {
        split_define(s, at, limbs_resize(&from, split_parts(s, source), &to, opcode == LLVMSExt));
    } else if (!is_address && from.count + to.count > 1) {
        return false; /* between floating point and more than 64 bits */
    } else if (from.width) {
        LLVMValueRef value = low_limb(s, b, source, opcode == LLVMSIToFP);
        split_replace(at, LLVMBuildCast(b, opcode, value, LLVMTypeOf(at), ""));
    } else {
        limb_shape one = limb_shape_of(s, b, to.type);
        LLVMValueRef value = LLVMBuildCast(b, opcode, source, to.type, "");
        split_define(s, at, limbs_resize(&one, &value, &to, false));
    }
    return true;
}

/* Moves the integer's bytes in the largest pieces that touch no other byte. */
static void rewrite_access(splitter *s, LLVMBuilderRef b, LLVMValueRef at, bool is_load)
{
    limb_shape h = shape_of(s, b, is_load ? at : LLVMGetOperand(at, 0));
    limbs stored = is_load ? NULL : split_operand(s, at, 0);
    LLVMValueRef *loaded = split_array(s, h.count);
    for (unsigned offset = 0, bytes = (h.width + 7) / 8, size = 8; offset < bytes; offset += size) {
        while (size > bytes - offset)
            size /= 2;
        LLVMTypeRef piece = ir_int_like(h.type, size * 8);
        LLVMValueRef place = ir_int(h.type, offset % 8 * 8LL), *limb = &loaded[offset / 8];
        if (stored) {
            LLVMValueRef value = LLVMBuildLShr(b, stored[offset / 8], place, "");
            ir_store_part(b, at, offset, LLVMBuildTruncOrBitCast(b, value, piece, ""));
        } else {
            LLVMValueRef value =
                LLVMBuildZExtOrBitCast(b, ir_load_part(b, at, offset, piece), h.type, "");
            *limb = *limb ? LLVMBuildOr(b, *limb, LLVMBuildShl(b, value, place, ""), "") : value;
        }
    }
    if (is_load)
        split_define(s, at, limbs_clean(&h, loaded));
}

/* A switch on several limbs first finds the number of the matching case. */
static void rewrite_switch(splitter *s, LLVMBuilderRef b, LLVMValueRef at)
{
    limb_shape h = shape_of(s, b, LLVMGetOperand(at, 0));
    limbs value = split_operand(s, at, 0);
    unsigned count = LLVMGetNumSuccessors(at);
    LLVMValueRef key = h.count == 1 ? value[0] : LLVMConstNull(h.type);
    for (unsigned i = 1; h.count > 1 && i < count; i++) {
        LLVMValueRef matches =
            limbs_compare(&h, LLVMIntEQ, value, split_parts(s, seam_case_value(at, i)));
        key = ir_select(b, matches, ir_int(h.type, i), key);
    }
    LLVMValueRef result = LLVMBuildSwitch(b, key, LLVMGetSuccessor(at, 0), count);
    for (unsigned i = 1; i < count; i++)
        LLVMAddCase(result,
                    h.count == 1 ? take_limb(b, seam_case_value(at, i), 0) : ir_int(h.type, i),
                    LLVMGetSuccessor(at, i));
    unsigned loop = LLVMGetMDKindIDInContext(LLVMGetTypeContext(h.type), "llvm.loop", 9);
    LLVMSetMetadata(result, loop, LLVMGetMetadata(at, loop));
}

static void rewrite_indexes(splitter *s, LLVMBuilderRef b, LLVMValueRef at, bool is_signed)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++)
        if (is_odd_integer(LLVMTypeOf(LLVMGetOperand(at, i))))
            LLVMSetOperand(at, i, low_limb(s, b, LLVMGetOperand(at, i), is_signed));
    split_keep(s);
}

static bool rewrite(splitter *s, LLVMBuilderRef b, LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    if (LLVMIsABinaryOperator(at) || opcode == LLVMICmp) {
        limb_shape h = shape_of(s, b, LLVMGetOperand(at, 0));
        limbs left = split_operand(s, at, 0), right = split_operand(s, at, 1);
        if (opcode == LLVMICmp)
            split_replace(at, limbs_compare(&h, LLVMGetICmpPredicate(at), left, right));
        else
            split_define(s, at, limbs_binary(&h, opcode, left, right));
    } else if (opcode == LLVMBitCast) {
        rewrite_bitcast(s, b, at);
    } else if (opcode == LLVMLoad || opcode == LLVMStore) {
        rewrite_access(s, b, at, opcode == LLVMLoad);
    } else if (opcode == LLVMSwitch) {
        rewrite_switch(s, b, at);
    } else if (opcode == LLVMGetElementPtr || opcode == LLVMAlloca ||
               opcode == LLVMExtractElement || opcode == LLVMInsertElement) {
        rewrite_indexes(s, b, at, opcode == LLVMGetElementPtr);
    } else {
        return LLVMIsACastInst(at) && rewrite_cast(s, b, at);
    }
    return true;
}

bool legalise_integers(LLVMValueRef function, clp_buf *error)
{
    static const split_rules rules = {is_odd_integer, limb_count, limb_type, take_limb,
                                      join_limbs,     NULL,       rewrite};
    return split_function(function, &rules, error);
}
