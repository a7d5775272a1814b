/* GPUs' drivers print with the host's printf, which knows no vectors and not all of OpenCL's
 * lengths. So a call is taken apart into plain conversions. */
#include "targets/common/gpu.h"

#include <string.h>

static LLVMValueRef promote(LLVMBuilderRef b, LLVMValueRef value, char letter, clp_span length)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_signed = letter == 'd' || letter == 'i';
    unsigned bits = ir_int_bits(type);
    if (ir_is_pointer(type))
        return value;
    if (!bits)
        return LLVMBuildFPCast(b, value, LLVMDoubleTypeInContext(LLVMGetTypeContext(type)), "");
    if (clp_span_is(length, "hh") || clp_span_is(length, "h"))
        bits = bits > 8 && length.size == 2 ? 8 : bits > 16 ? 16 : bits;
    value = LLVMBuildIntCast2(b, value, ir_int_like(type, bits), is_signed, "");
    return LLVMBuildIntCast2(b, value, ir_int_like(type, bits > 32 ? 64 : 32), is_signed, "");
}

/* `at` is just after a '%'. Returns what follows the conversion. */
static const char *read_conversion(LLVMValueRef call, const char *at, LLVMValueRef value,
                                   const printf_reader *reader)
{
    clp_span flags = {at, strspn(at, "-+ #0123456789.")};
    const char *rest = at + flags.size;
    if (*rest == 'v')
        rest += 1 + strspn(rest + 1, "0123456789");
    clp_span length = {rest, strspn(rest, "hl")};
    rest += length.size;
    for (unsigned i = 0; *rest && i < ir_lanes(LLVMTypeOf(value)); i++) {
        if (i)
            reader->character(reader->user, ',');
        LLVMBuilderRef b = ir_before(call);
        reader->conversion(reader->user, flags, *rest,
                           promote(b, ir_lane(b, value, i), *rest, length));
    }
    return rest + (*rest != '\0');
}

bool gpu_read_printf(LLVMValueRef call, const printf_reader *reader)
{
    clp_buf format = {0};
    bool is_literal = seam_constant_string(LLVMGetOperand(call, 0), ir_writer(&format));
    unsigned used = 1;
    for (const char *at = clp_buf_str(&format); *at;) {
        if (*at != '%' || at[1] == '%') {
            reader->character(reader->user, *at);
            at += *at == '%' ? 2 : 1;
        } else if (used < LLVMGetNumArgOperands(call)) {
            at = read_conversion(call, at + 1, LLVMGetOperand(call, used++), reader);
        } else {
            break;
        }
    }
    clp_buf_free(&format);
    return is_literal;
}

bool gpu_lower_printf(LLVMModuleRef module, bool (*lower)(LLVMValueRef call, clp_buf *error),
                      clp_buf *error)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, "printf");
    ir_values calls =
        function && LLVMIsDeclaration(function) ? ir_calls_of(function) : (ir_values){0};
    bool ok = true;
    if (calls.count) /* a literal may have gone through a variable */
        ir_run_passes(module, "function(sroa)");
    for (size_t i = 0; ok && i < calls.count; i++)
        ok = lower(calls.items[i], error);
    ir_values_free(&calls);
    return ok;
}
