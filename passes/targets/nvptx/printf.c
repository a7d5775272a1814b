/* The driver has CUDA's vprintf: a format, and a pointer to the values laid out as in a struct.
 * That knows no vectors and not all of OpenCL's lengths, so the format is rewritten with them. */
#include "targets/nvptx/nvptx.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    LLVMBuilderRef b;
    LLVMContextRef context;
    clp_buf format;
    ir_values values;
} lowering;

static LLVMValueRef as_generic(lowering *l, LLVMValueRef pointer)
{
    return LLVMBuildPointerCast(l->b, pointer, LLVMPointerTypeInContext(l->context, 0), "");
}

/* Adds one value as vprintf reads it, and gives the length for its conversion. */
static const char *add_value(lowering *l, LLVMValueRef value, char conversion, clp_span length)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_signed = conversion == 'd' || conversion == 'i';
    unsigned bits = ir_int_bits(type);
    if (clp_span_is(length, "hh") || clp_span_is(length, "h"))
        bits = bits > 8 && length.size == 2 ? 8 : bits > 16 ? 16 : bits;
    if (ir_is_pointer(type)) {
        value = as_generic(l, value);
    } else if (!bits) {
        value = LLVMBuildFPCast(l->b, value, LLVMDoubleTypeInContext(l->context), "");
    } else {
        value = LLVMBuildIntCast2(l->b, value, ir_int_like(type, bits), is_signed, "");
        value =
            LLVMBuildIntCast2(l->b, value, ir_int_like(type, bits > 32 ? 64 : 32), is_signed, "");
    }
    ir_push(&l->values, value);
    return bits > 32 ? "ll" : "";
}

/* `at` is just after a '%'. Returns what follows the conversion. */
static const char *add_conversion(lowering *l, const char *at, LLVMValueRef value)
{
    int head = (int)strspn(at, "-+ #0123456789.");
    const char *rest = at + head;
    if (*rest == 'v')
        rest += 1 + strspn(rest + 1, "0123456789");
    clp_span length = {rest, strspn(rest, "hl")};
    rest += length.size;
    for (unsigned i = 0; *rest && i < ir_lanes(LLVMTypeOf(value)); i++) {
        const char *size = add_value(l, ir_lane(l->b, value, i), *rest, length);
        clp_buf_printf(&l->format, "%s%%%.*s%s%c", i ? "," : "", head, at, size, *rest);
    }
    return rest + (*rest != '\0');
}

static LLVMValueRef store_values(lowering *l, LLVMValueRef call)
{
    LLVMTypeRef *types = clp_zalloc(l->values.count, sizeof(LLVMTypeRef));
    for (size_t i = 0; i < l->values.count; i++)
        types[i] = LLVMTypeOf(l->values.items[i]);
    LLVMTypeRef layout =
        LLVMStructTypeInContext(l->context, types, (unsigned)l->values.count, false);
    free(types);
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    LLVMValueRef room = LLVMBuildAlloca(ir_before(ir_first(function)), layout, "");
    LLVMSetAlignment(room, 8);
    ir_before(call);
    for (unsigned i = 0; i < l->values.count; i++)
        LLVMBuildStore(l->b, l->values.items[i], LLVMBuildStructGEP2(l->b, layout, room, i, ""));
    return room;
}

static void call_vprintf(lowering *l, LLVMValueRef call)
{
    LLVMModuleRef module = ir_module_of(call);
    LLVMValueRef text = LLVMConstStringInContext(l->context, clp_buf_str(&l->format),
                                                 (unsigned)l->format.size, false);
    LLVMValueRef format = ir_add_variable(module, "format", NVPTX_CONSTANT, text);
    LLVMSetGlobalConstant(format, true);

    LLVMTypeRef pointer = LLVMPointerTypeInContext(l->context, 0), result = LLVMTypeOf(call);
    LLVMTypeRef type = LLVMFunctionType(result, (LLVMTypeRef[]){pointer, pointer}, 2, false);
    LLVMValueRef function = LLVMGetNamedFunction(module, NVPTX_PRINTF);
    LLVMValueRef args[] = {as_generic(l, format),
                           l->values.count ? store_values(l, call) : LLVMConstNull(pointer)};
    LLVMValueRef count = LLVMBuildCall2(
        l->b, type, function ? function : LLVMAddFunction(module, NVPTX_PRINTF, type), args, 2, "");
    ir_replace(call, LLVMBuildAShr(l->b, count, ir_int(result, 31), "")); /* 0, or -1 for failure */
}

static bool lower_call(LLVMValueRef call, clp_buf *error)
{
    lowering l = {.b = ir_before(call), .context = LLVMGetTypeContext(LLVMTypeOf(call))};
    clp_buf given = {0};
    bool is_constant = seam_constant_string(LLVMGetOperand(call, 0), ir_writer(&given));
    unsigned used = 1;
    for (const char *at = clp_buf_str(&given); *at;) {
        size_t plain = *at != '%' ? 1 : at[1] == '%' ? 2 : 0;
        clp_buf_add(&l.format, at, plain);
        if (!plain && used == LLVMGetNumArgOperands(call))
            break;
        at = plain ? at + plain : add_conversion(&l, at + 1, LLVMGetOperand(call, used++));
    }
    if (is_constant)
        call_vprintf(&l, call);
    clp_buf_free(&given);
    clp_buf_free(&l.format);
    ir_values_free(&l.values);
    return is_constant ||
           clp_fail(error, "for NVIDIA, the format of printf must be a string literal");
}

bool nvptx_lower_printf(LLVMModuleRef module, clp_buf *error)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, "printf");
    ir_values calls =
        function && LLVMIsDeclaration(function) ? ir_calls_of(function) : (ir_values){0};
    bool ok = true;
    for (size_t i = 0; ok && i < calls.count; i++)
        ok = lower_call(calls.items[i], error);
    ir_values_free(&calls);
    return ok;
}
