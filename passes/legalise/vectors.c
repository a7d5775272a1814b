/* Vectors of a length or element that OpenCL lacks become scalars. So does the packing of a
 * boolean vector into bits. */
#include "legalise/legalise.h"
#include "legalise/split.h"

bool is_odd_vector(LLVMTypeRef type)
{
    if (!ir_is_vector(type))
        return false;
    unsigned lanes = ir_lanes(type);
    return (lanes != 2 && lanes != 3 && lanes != 4 && lanes != 8 && lanes != 16) ||
           ir_is_pointer(ir_scalar(type)) || is_odd_integer(ir_scalar(type));
}

static bool is_boolean_vector(LLVMValueRef value)
{
    return ir_is_vector(LLVMTypeOf(value)) && ir_int_bits(LLVMTypeOf(value)) == 1;
}

static bool packs_booleans(LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    return (opcode == LLVMBitCast || opcode == LLVMLoad || opcode == LLVMStore) &&
           (is_boolean_vector(at) || is_boolean_vector(LLVMGetOperand(at, 0)));
}

/* Builds the instruction for one lane. NULL unless it works lane by lane. */
static LLVMValueRef build_lane(LLVMBuilderRef b, LLVMValueRef at, LLVMValueRef *in, unsigned count)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    if (LLVMIsABinaryOperator(at))
        return LLVMBuildBinOp(b, opcode, in[0], in[1], "");
    if (LLVMIsACastInst(at))
        return LLVMBuildCast(b, opcode, in[0], ir_scalar(LLVMTypeOf(at)), "");
    switch (opcode) {
    case LLVMFNeg:
        return LLVMBuildFNeg(b, in[0], "");
    case LLVMICmp:
        return LLVMBuildICmp(b, LLVMGetICmpPredicate(at), in[0], in[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(b, LLVMGetFCmpPredicate(at), in[0], in[1], "");
    case LLVMSelect:
        return LLVMBuildSelect(b, in[0], in[1], in[2], "");
    case LLVMGetElementPtr:
        return LLVMBuildGEP2(b, LLVMGetGEPSourceElementType(at), in[0], in + 1, count - 1, "");
    default:
        return NULL;
    }
}

static bool rewrite_lanewise(splitter *s, LLVMBuilderRef b, LLVMValueRef at)
{
    unsigned lanes = ir_lanes(LLVMTypeOf(at)), count = (unsigned)LLVMGetNumOperands(at);
    LLVMValueRef *inputs = split_array(s, (size_t)lanes * count), *out = split_array(s, lanes);
    for (unsigned i = 0; i < count; i++) {
        const LLVMValueRef *parts = split_operand(s, at, i);
        bool is_vector = ir_is_vector(LLVMTypeOf(LLVMGetOperand(at, i)));
        for (unsigned lane = 0; lane < lanes; lane++)
            inputs[lane * count + i] = parts[is_vector ? lane : 0];
    }
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (!(out[lane] = build_lane(b, at, inputs + (size_t)lane * count, count)))
            return false;
        if (out[lane] != inputs[(size_t)lane * count])
            seam_copy_flags(out[lane], at);
    }
    split_define(s, at, out);
    return true;
}

static const LLVMValueRef *reinterpret(splitter *s, LLVMBuilderRef b, const LLVMValueRef *from,
                                       LLVMTypeRef from_type, LLVMTypeRef type)
{
    LLVMTypeRef element = ir_scalar(type);
    LLVMValueRef *out = split_repack(s, b, from, ir_lanes(from_type), ir_scalar_bits(from_type),
                                     ir_int_like(element, ir_scalar_bits(type)), ir_lanes(type));
    for (unsigned i = 0; i < ir_lanes(type); i++)
        out[i] = LLVMBuildBitCast(b, out[i], element, "");
    return out;
}

static LLVMValueRef is_lane(LLVMBuilderRef b, LLVMValueRef index, unsigned lane)
{
    LLVMTypeRef type = ir_int_like(LLVMTypeOf(index), 32);
    index = LLVMBuildIntCast2(b, index, type, false, "");
    return LLVMBuildICmp(b, LLVMIntEQ, index, ir_int(type, lane), "");
}

static void rewrite_extract(splitter *s, LLVMBuilderRef b, LLVMValueRef at)
{
    const LLVMValueRef *in = split_operand(s, at, 0);
    LLVMValueRef result = in[0];
    for (unsigned i = 1; i < ir_lanes(LLVMTypeOf(LLVMGetOperand(at, 0))); i++)
        result = ir_select(b, is_lane(b, LLVMGetOperand(at, 1), i), in[i], result);
    split_replace(at, result);
}

static void rewrite_insert(splitter *s, LLVMBuilderRef b, LLVMValueRef at)
{
    const LLVMValueRef *in = split_operand(s, at, 0);
    LLVMValueRef *out = split_array(s, ir_lanes(LLVMTypeOf(at)));
    for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(at)); i++)
        out[i] = ir_select(b, is_lane(b, LLVMGetOperand(at, 2), i), LLVMGetOperand(at, 1), in[i]);
    split_define(s, at, out);
}

static void rewrite_shuffle(splitter *s, LLVMValueRef at)
{
    const LLVMValueRef *first = split_operand(s, at, 0), *second = split_operand(s, at, 1);
    int width = (int)ir_lanes(LLVMTypeOf(LLVMGetOperand(at, 0)));
    LLVMValueRef *out = split_array(s, ir_lanes(LLVMTypeOf(at)));
    for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(at)); i++) {
        int from = LLVMGetMaskValue(at, i);
        if (from < 0)
            out[i] = LLVMConstNull(ir_scalar(LLVMTypeOf(at)));
        else
            out[i] = from < width ? first[from] : second[from - width];
    }
    split_define(s, at, out);
}

/* Elements that are not whole bytes lie packed in memory, as one integer. */
static void rewrite_access(splitter *s, LLVMBuilderRef b, LLVMValueRef at, bool is_load)
{
    LLVMTypeRef type = LLVMTypeOf(is_load ? at : LLVMGetOperand(at, 0)), element = ir_scalar(type);
    unsigned bits =
        (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(ir_module_of(at)), element);
    LLVMTypeRef packed = LLVMIntTypeInContext(LLVMGetTypeContext(type), bits * ir_lanes(type));
    if (bits % 8 && is_load) {
        LLVMValueRef whole = ir_load_part(b, at, 0, packed);
        split_define(s, at, reinterpret(s, b, &whole, packed, type));
    } else if (bits % 8) {
        ir_store_part(b, at, 0, reinterpret(s, b, split_operand(s, at, 0), type, packed)[0]);
    } else if (is_load) {
        LLVMValueRef *out = split_array(s, ir_lanes(type));
        for (unsigned i = 0; i < ir_lanes(type); i++)
            out[i] = ir_load_part(b, at, i * bits / 8, element);
        split_define(s, at, out);
    } else {
        const LLVMValueRef *in = split_operand(s, at, 0);
        for (unsigned i = 0; i < ir_lanes(type); i++)
            ir_store_part(b, at, i * bits / 8, in[i]);
    }
}

static bool rewrite(splitter *s, LLVMBuilderRef b, LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    LLVMTypeRef type = LLVMTypeOf(at), from = LLVMTypeOf(LLVMGetOperand(at, 0));
    if (opcode == LLVMExtractElement)
        rewrite_extract(s, b, at);
    else if (opcode == LLVMInsertElement)
        rewrite_insert(s, b, at);
    else if (opcode == LLVMShuffleVector)
        rewrite_shuffle(s, at);
    else if (opcode == LLVMLoad || opcode == LLVMStore)
        rewrite_access(s, b, at, opcode == LLVMLoad);
    else if (opcode == LLVMBitCast && ir_lanes(type) != ir_lanes(from))
        split_define(s, at, reinterpret(s, b, split_operand(s, at, 0), from, type));
    else
        return rewrite_lanewise(s, b, at);
    return true;
}

bool legalise_vectors(LLVMValueRef function, clp_buf *error)
{
    static const split_rules rules = {is_odd_vector, ir_lanes,       ir_scalar, ir_lane,
                                      ir_gather,     packs_booleans, rewrite};
    return split_function(function, &rules, error);
}
