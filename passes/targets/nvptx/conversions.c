/* Defines vload_half, vstore_half, and convert_* with a rounding mode or saturation, by the GPU's
 * cvt instruction. libclc rounds in software, and not always rightly. */
#include "ir/builtins.h"
#include "targets/nvptx/nvptx.h"

#include <string.h>

/* PTX's word for the mode that ends a builtin's name. */
static const char *rounding_of(const char *name, const char *usual)
{
    static const char *const modes[][2] = {
        {"_rte", "rn"}, {"_rtz", "rz"}, {"_rtp", "rp"}, {"_rtn", "rm"}};
    for (size_t i = 0; i < CLP_COUNT(modes); i++)
        if (strstr(name, modes[i][0]))
            return modes[i][1];
    return usual;
}

static char kind_of(LLVMTypeRef type, bool is_signed)
{
    return (char)(!ir_int_bits(type) ? 'f' : is_signed ? 's' : 'u');
}

/* An integer of fewer than 32 bits comes out in a register of 32. NaN gives 0 only from a float to
 * 32 bits or fewer. */
static LLVMValueRef to_integer(LLVMBuilderRef b, const char *name, LLVMValueRef x, LLVMTypeRef type)
{
    unsigned bits = ir_int_bits(type), source_bits = ir_scalar_bits(LLVMTypeOf(x));
    LLVMTypeRef wide = ir_int_like(type, bits == 64 ? 64 : 32);
    clp_buf cvt = {0};
    clp_buf_printf(&cvt, "cvt.%si.%c%u.f%u", rounding_of(name, "rz"),
                   kind_of(type, !clp_starts_with(name, "convert_u")), bits, source_bits);
    LLVMValueRef value = nvptx_instruction(b, cvt.data, wide, &x, 1);
    if (strstr(name, "_sat") && (bits == 64 || source_bits == 64))
        value = LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealORD, x, x, ""), value,
                                LLVMConstNull(wide), "");
    clp_buf_free(&cvt);
    return LLVMBuildTruncOrBitCast(b, value, type, "");
}

LLVMValueRef nvptx_round_to_real(LLVMBuilderRef b, const char *name, LLVMValueRef x, bool is_signed,
                                 LLVMTypeRef type)
{
    clp_buf cvt = {0};
    clp_buf_printf(&cvt, "cvt.%s.f%u.%c%u", rounding_of(name, "rn"), ir_scalar_bits(type),
                   kind_of(LLVMTypeOf(x), is_signed), ir_scalar_bits(LLVMTypeOf(x)));
    LLVMValueRef value = nvptx_instruction(b, cvt.data, type, &x, 1);
    clp_buf_free(&cvt);
    return value;
}

static bool needs_cvt(const char *name, LLVMTypeRef from, LLVMTypeRef to)
{
    if (!strstr(name, "_rt") && !strstr(name, "_sat"))
        return false;
    if (ir_int_bits(to))
        return !ir_int_bits(from) && ir_scalar_bits(from) >= 32;
    return ir_scalar_bits(to) >= 32 &&
           (ir_scalar_bits(from) > ir_scalar_bits(to) || ir_int_bits(from) == ir_scalar_bits(to));
}

static void define_conversion(LLVMValueRef function, const builtin_signature *s, LLVMTypeRef type)
{
    LLVMBuilderRef b = nvptx_start_builtin(function);
    LLVMValueRef lanes[NVPTX_MOST_LANES];
    bool is_signed = clp_has_word("i l", s->params[0].scalar);
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        LLVMValueRef x = ir_lane(b, LLVMGetFirstParam(function), i);
        lanes[i] = ir_int_bits(type)
                       ? to_integer(b, s->name, x, ir_scalar(type))
                       : nvptx_round_to_real(b, s->name, x, is_signed, ir_scalar(type));
    }
    LLVMBuildRet(b, ir_gather(b, type, lanes));
}

/* The last two parameters are an offset and a pointer. */
static LLVMValueRef find_halves(LLVMBuilderRef b, LLVMValueRef function, const char *name,
                                unsigned lanes, unsigned *alignment)
{
    LLVMValueRef pointer = LLVMGetLastParam(function), offset = LLVMGetPreviousParam(pointer);
    bool is_aligned = strstr(name, "a_half");
    unsigned stride = lanes == 3 && is_aligned ? 4 : lanes;
    LLVMTypeRef group = LLVMArrayType(ir_int_like(LLVMTypeOf(offset), 16), stride);
    /* Programs pass plain arrays of their own to vloada_half, and the driver lets them. */
    bool is_buffer = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == IR_GLOBAL;
    *alignment = is_aligned && is_buffer ? 2 * stride : 2;
    return LLVMBuildInBoundsGEP2(b, group, pointer, &offset, 1, "");
}

static void define_load(LLVMValueRef function, const char *name, LLVMTypeRef type)
{
    LLVMBuilderRef b = nvptx_start_builtin(function);
    LLVMValueRef lanes[NVPTX_MOST_LANES];
    unsigned alignment;
    LLVMValueRef address = find_halves(b, function, name, ir_lanes(type), &alignment);
    LLVMValueRef halves = LLVMBuildLoad2(b, ir_int_like(type, 16), address, "");
    LLVMSetAlignment(halves, alignment);
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        LLVMValueRef half = ir_lane(b, halves, i);
        lanes[i] = nvptx_instruction(b, "cvt.f32.f16", ir_scalar(type), &half, 1);
    }
    LLVMBuildRet(b, ir_gather(b, type, lanes));
}

static void define_store(LLVMValueRef function, const char *name)
{
    LLVMBuilderRef b = nvptx_start_builtin(function);
    LLVMValueRef data = LLVMGetFirstParam(function), lanes[NVPTX_MOST_LANES];
    LLVMTypeRef type = ir_int_like(LLVMTypeOf(data), 16);
    unsigned alignment;
    for (unsigned i = 0; i < ir_lanes(type); i++)
        lanes[i] = nvptx_round_to_real(b, name, ir_lane(b, data, i), false, ir_scalar(type));
    LLVMValueRef address = find_halves(b, function, name, ir_lanes(type), &alignment);
    LLVMSetAlignment(LLVMBuildStore(b, ir_gather(b, type, lanes), address), alignment);
    LLVMBuildRetVoid(b);
}

void nvptx_define_conversions(LLVMModuleRef module)
{
    builtin_signature s;
    FOR_FUNCTIONS (function, module) {
        if (!LLVMIsDeclaration(function) || !builtin_parse(ir_name(function), &s) || !s.count ||
            s.count != LLVMCountParams(function))
            continue;
        LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
        LLVMTypeRef first = LLVMTypeOf(LLVMGetFirstParam(function));
        bool has_halves = strstr(s.name, "_half") && s.params[s.count - 1].is_pointer;
        if (ir_lanes(result) > NVPTX_MOST_LANES || ir_lanes(first) > NVPTX_MOST_LANES)
            continue;
        if (clp_starts_with(s.name, "convert_") && needs_cvt(s.name, first, result))
            define_conversion(function, &s, result);
        else if (clp_starts_with(s.name, "vload") && has_halves && s.count == 2)
            define_load(function, s.name, result);
        else if (clp_starts_with(s.name, "vstore") && has_halves && s.count == 3)
            define_store(function, s.name);
    }
}
