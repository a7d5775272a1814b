/* Defines vload_half, vstore_half, and convert_* with a rounding mode or saturation, by the GPU's
 * cvt instruction. libclc has them too, but rounds in software, and not always correctly.
 *
 *     convert_int_sat_rtp(float)    ->    cvt.rpi.s32.f32
 *     convert_float_rtz(double)     ->    cvt.rz.f32.f64 */
#include "targets/nvptx/bodies.h"

#include <string.h>

enum { HALF_BITS = 16, HALF_BYTES = 2 };

/* PTX's word for the rounding mode in a builtin's name, or `usual` if the name has none. */
static const char *rounding_of(const char *name, const char *usual)
{
    static const struct {
        const char *opencl, *ptx;
    } modes[] = {{"_rte", "rn"}, {"_rtz", "rz"}, {"_rtp", "rp"}, {"_rtn", "rm"}};
    for (size_t i = 0; i < CLP_COUNT(modes); i++)
        if (strstr(name, modes[i].opencl))
            return modes[i].ptx;
    return usual;
}

/* The letter that starts PTX's name for the type, as in f32, s32 and u32. */
static char type_letter(LLVMTypeRef type, bool is_signed)
{
    if (ir_int_bits(type) == 0)
        return 'f';
    return is_signed ? 's' : 'u';
}

/* Converts a real scalar to an integer. cvt always saturates. */
static LLVMValueRef to_integer(LLVMBuilderRef b, const char *name, LLVMValueRef x, LLVMTypeRef type)
{
    unsigned bits = ir_int_bits(type);
    unsigned source_bits = ir_scalar_bits(LLVMTypeOf(x));
    bool is_signed = !clp_starts_with(name, "convert_u");
    /* An integer of fewer than 32 bits comes out in a register of 32. */
    LLVMTypeRef wide = ir_int_like(type, bits == 64 ? 64 : 32);
    clp_buf cvt = {0};
    clp_buf_printf(&cvt, "cvt.%si.%c%u.f%u", rounding_of(name, "rz"), type_letter(type, is_signed),
                   bits, source_bits);
    LLVMValueRef value = nvptx_instruction(b, cvt.data, wide, &x, 1);
    clp_buf_free(&cvt);
    /* Saturation must turn NaN into 0, which cvt does only from a float to 32 bits or fewer. */
    if (strstr(name, "_sat") && (bits == 64 || source_bits == 64)) {
        LLVMValueRef is_number = LLVMBuildFCmp(b, LLVMRealORD, x, x, "");
        value = LLVMBuildSelect(b, is_number, value, LLVMConstNull(wide), "");
    }
    return LLVMBuildTruncOrBitCast(b, value, type, "");
}

LLVMValueRef nvptx_round_to_real(LLVMBuilderRef b, const char *name, LLVMValueRef x, bool is_signed,
                                 LLVMTypeRef type)
{
    CLP_ASSERT(!ir_is_vector(LLVMTypeOf(x)) && !ir_is_vector(type));
    clp_buf cvt = {0};
    clp_buf_printf(&cvt, "cvt.%s.f%u.%c%u", rounding_of(name, "rn"), ir_scalar_bits(type),
                   type_letter(LLVMTypeOf(x), is_signed), ir_scalar_bits(LLVMTypeOf(x)));
    LLVMValueRef value = nvptx_instruction(b, cvt.data, type, &x, 1);
    clp_buf_free(&cvt);
    return value;
}

/* Whether a convert_* names a mode or saturation, and may have to round. Conversions between
 * integers and exact ones are left to libclc, and halves.c has those of halves. */
static bool needs_cvt(const char *name, LLVMTypeRef from, LLVMTypeRef to)
{
    if (!strstr(name, "_rt") && !strstr(name, "_sat"))
        return false;
    bool is_from_integer = ir_int_bits(from) > 0;
    bool is_to_integer = ir_int_bits(to) > 0;
    unsigned from_bits = ir_scalar_bits(from);
    unsigned to_bits = ir_scalar_bits(to);
    if (is_to_integer)
        return !is_from_integer && from_bits >= 32;
    bool may_round = from_bits > to_bits || (is_from_integer && from_bits == to_bits);
    return to_bits >= 32 && may_round;
}

static void define_conversion(LLVMValueRef function, const builtin_signature *own, LLVMTypeRef type)
{
    LLVMBuilderRef b = body_start(function, NULL);
    LLVMValueRef lanes[NVPTX_MOST_LANES];
    bool is_from_signed = clp_has_word("i l", own->params[0].scalar);
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        LLVMValueRef x = ir_lane(b, LLVMGetFirstParam(function), i);
        if (ir_int_bits(type))
            lanes[i] = to_integer(b, own->name, x, ir_scalar(type));
        else
            lanes[i] = nvptx_round_to_real(b, own->name, x, is_from_signed, ir_scalar(type));
    }
    LLVMBuildRet(b, ir_gather(b, type, lanes));
}

/* Builds the address that a vload_half or vstore_half of `lanes` halves uses, and sets `alignment`
 * to what is known of it. The builtin's last two parameters are an offset and a pointer. */
static LLVMValueRef address_of_halves(LLVMBuilderRef b, LLVMValueRef function, const char *name,
                                      unsigned lanes, unsigned *alignment)
{
    LLVMValueRef pointer = LLVMGetLastParam(function);
    LLVMValueRef offset = LLVMGetPreviousParam(pointer);
    bool is_aligned = strstr(name, "a_half") != NULL; /* vloada_half or vstorea_half */
    unsigned stride = lanes == 3 && is_aligned ? 4 : lanes;
    LLVMTypeRef group = LLVMArrayType(ir_int_like(LLVMTypeOf(offset), HALF_BITS), stride);
    /* Only a buffer is trusted to be aligned. Programs also pass plain arrays of their own to
     * vloada_half, and the driver lets them. */
    bool is_buffer = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == IR_GLOBAL;
    *alignment = is_aligned && is_buffer ? HALF_BYTES * stride : HALF_BYTES;
    return LLVMBuildInBoundsGEP2(b, group, pointer, &offset, 1, "");
}

static void define_load(LLVMValueRef function, const char *name, LLVMTypeRef type)
{
    LLVMBuilderRef b = body_start(function, NULL);
    unsigned alignment;
    LLVMValueRef address = address_of_halves(b, function, name, ir_lanes(type), &alignment);
    LLVMValueRef halves = LLVMBuildLoad2(b, ir_int_like(type, HALF_BITS), address, "");
    LLVMSetAlignment(halves, alignment);
    LLVMValueRef lanes[NVPTX_MOST_LANES];
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        LLVMValueRef half = ir_lane(b, halves, i);
        lanes[i] = nvptx_instruction(b, "cvt.f32.f16", ir_scalar(type), &half, 1);
    }
    LLVMBuildRet(b, ir_gather(b, type, lanes));
}

static void define_store(LLVMValueRef function, const char *name)
{
    LLVMBuilderRef b = body_start(function, NULL);
    LLVMValueRef data = LLVMGetFirstParam(function);
    LLVMTypeRef type = ir_int_like(LLVMTypeOf(data), HALF_BITS);
    LLVMValueRef lanes[NVPTX_MOST_LANES];
    for (unsigned i = 0; i < ir_lanes(type); i++)
        lanes[i] = nvptx_round_to_real(b, name, ir_lane(b, data, i), false, ir_scalar(type));
    unsigned alignment;
    LLVMValueRef address = address_of_halves(b, function, name, ir_lanes(type), &alignment);
    LLVMValueRef store = LLVMBuildStore(b, ir_gather(b, type, lanes), address);
    LLVMSetAlignment(store, alignment);
    LLVMBuildRetVoid(b);
}

void nvptx_define_conversions(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        builtin_signature own;
        if (!LLVMIsDeclaration(function) || !body_read_signature(function, &own))
            continue;
        LLVMTypeRef result = body_result_type(function);
        LLVMTypeRef first = LLVMTypeOf(LLVMGetFirstParam(function));
        if (ir_lanes(result) > NVPTX_MOST_LANES || ir_lanes(first) > NVPTX_MOST_LANES)
            continue;
        bool points_to_halves = strstr(own.name, "_half") && own.params[own.count - 1].is_pointer;
        if (clp_starts_with(own.name, "convert_") && needs_cvt(own.name, first, result))
            define_conversion(function, &own, result);
        else if (clp_starts_with(own.name, "vload") && points_to_halves && own.count == 2)
            define_load(function, own.name, result);
        else if (clp_starts_with(own.name, "vstore") && points_to_halves && own.count == 3)
            define_store(function, own.name);
    }
}
