/* GPUs' drivers print with the host's printf, which knows no vectors and not all of OpenCL's
 * lengths. So a call is taken apart into plain conversions:
 *
 *     before:  printf("%v2hhd", v)
 *     after:   the conversion %d of (int)v.x, the character ',' and the conversion %d of (int)v.y
 *
 * Each target builds its own code from those pieces. */
#include "targets/common/gpu.h"

#include <string.h>

/* The bits that the length of a conversion, such as "hh", keeps of an integer of `bits`. */
static unsigned bits_printed(unsigned bits, clp_span length)
{
    if (clp_span_is(length, "hh") && bits > 8)
        return 8;
    if (clp_span_is(length, "h") && bits > 16)
        return 16;
    return bits;
}

/* Makes a scalar a pointer, a double, or an integer of 32 or 64 bits, as C passes it to printf. */
static LLVMValueRef promote(LLVMBuilderRef b, LLVMValueRef value, char letter, clp_span length)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (ir_is_pointer(type))
        return value;
    if (!ir_int_bits(type))
        return LLVMBuildFPCast(b, value, LLVMDoubleTypeInContext(LLVMGetTypeContext(type)), "");
    bool is_signed = letter == 'd' || letter == 'i';
    unsigned bits = bits_printed(ir_int_bits(type), length);
    value = LLVMBuildIntCast2(b, value, ir_int_like(type, bits), is_signed, "");
    return LLVMBuildIntCast2(b, value, ir_int_like(type, bits > 32 ? 64 : 32), is_signed, "");
}

/* Reads the conversion that starts at `at`, just after a '%', and hands it to the reader for each
 * lane of `value`. Returns the text after the conversion. */
static const char *read_conversion(LLVMValueRef call, const char *at, LLVMValueRef value,
                                   const printf_reader *reader)
{
    clp_span flags = {at, strspn(at, "-+ #0123456789.")};
    const char *rest = at + flags.size;
    if (*rest == 'v')
        rest += 1 + strspn(rest + 1, "0123456789");
    clp_span length = {rest, strspn(rest, "hl")};
    rest += length.size;
    char letter = *rest;
    if (!letter)
        return rest;
    for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(value)); i++) {
        if (i > 0)
            reader->character(reader->user, ',');
        LLVMBuilderRef b = ir_before(call);
        LLVMValueRef promoted = promote(b, ir_lane(b, value, i), letter, length);
        reader->conversion(reader->user, flags, letter, promoted);
    }
    return rest + 1;
}

bool gpu_read_printf(LLVMValueRef call, const printf_reader *reader)
{
    clp_buf format = {0};
    bool is_literal = seam_constant_string(LLVMGetOperand(call, 0), ir_writer(&format));
    unsigned argument = 1;
    const char *at = clp_buf_str(&format);
    while (*at) {
        if (*at != '%') {
            reader->character(reader->user, *at);
            at++;
        } else if (at[1] == '%') {
            reader->character(reader->user, '%');
            at += 2;
        } else if (argument < LLVMGetNumArgOperands(call)) {
            at = read_conversion(call, at + 1, LLVMGetOperand(call, argument), reader);
            argument++;
        } else {
            break; /* the format has more conversions than the call has values */
        }
    }
    clp_buf_free(&format);
    return is_literal;
}

bool gpu_lower_printf(LLVMModuleRef module, bool (*lower)(LLVMValueRef call, clp_buf *error),
                      clp_buf *error)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, "printf");
    if (!function || !LLVMIsDeclaration(function))
        return true;
    ir_values calls = ir_calls_of(function);
    bool ok = true;
    if (calls.count) /* a literal may have gone through a variable */
        ir_run_passes(module, "function(sroa)");
    for (size_t i = 0; ok && i < calls.count; i++)
        ok = lower(calls.items[i], error);
    ir_values_free(&calls);
    return ok;
}
