/* PoCL's printf reads a vector of 32 bits or fewer from the wrong place. PoCL 3.1 does so from
 * SPIR, and 6.0 from SPIR-V. So such a vector is passed with lanes of 32 bits, and the format gets
 * the length "hl" that says so. The printed text is the same:
 *
 *   before:  printf("%v4hhd", four_chars)
 *   after:   printf("%v4hld", convert_int4(four_chars)) */
#include "legalise/legalise.h"

#include <string.h>

enum { FORMAT_ARGUMENT, FIRST_VALUE_ARGUMENT };

/* A conversion in a format, such as "%-8v4hhd". The fields point into the format. */
typedef struct {
    const char *length; /* at "hh", after the flags, width, precision and count of lanes */
    char letter;        /* 'd', or a NUL if the format ends too soon */
    const char *end;    /* after the letter */
} conversion;

static conversion parse_conversion(const char *percent)
{
    CLP_ASSERT(*percent == '%');
    const char *length = percent + 1 + strspn(percent + 1, "-+ #0123456789.v");
    const char *letter = length + strspn(length, "hl");
    return (conversion){.length = length, .letter = *letter, .end = *letter ? letter + 1 : letter};
}

/* A format may ask for more arguments than the call has. */
static bool passes_small_vector(LLVMValueRef call, unsigned index)
{
    if (index >= LLVMGetNumArgOperands(call))
        return false;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, index));
    return ir_is_vector(type) && ir_lanes(type) * ir_scalar_bits(type) <= 32;
}

static void widen_argument(LLVMValueRef call, unsigned index, char letter)
{
    LLVMValueRef vector = LLVMGetOperand(call, index);
    LLVMTypeRef type = LLVMTypeOf(vector);
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef wide;
    if (ir_int_bits(type)) {
        bool is_signed = letter == 'd' || letter == 'i';
        wide = LLVMBuildIntCast2(b, vector, ir_int_like(type, 32), is_signed, "");
    } else {
        LLVMTypeRef floats = ir_shaped(LLVMFloatTypeInContext(LLVMGetTypeContext(type)), type);
        wide = LLVMBuildFPExt(b, vector, floats, "");
    }
    LLVMSetOperand(call, index, wide);
}

/* Widens the call's small vectors, and writes the format that goes with them to `out`. */
static void widen_arguments(LLVMValueRef call, const char *format, clp_buf *out)
{
    unsigned argument = FIRST_VALUE_ARGUMENT;
    const char *rest = format; /* what has not been copied yet */
    for (const char *percent = strchr(rest, '%'); percent; percent = strchr(rest, '%')) {
        conversion found = parse_conversion(percent);
        bool takes_argument = found.letter != '%' && found.letter != '\0';
        if (takes_argument && passes_small_vector(call, argument)) {
            widen_argument(call, argument, found.letter);
            clp_buf_add(out, rest, (size_t)(found.length - rest));
            clp_buf_printf(out, "hl%c", found.letter);
        } else {
            clp_buf_add(out, rest, (size_t)(found.end - rest));
        }
        if (takes_argument)
            argument++;
        rest = found.end;
    }
    clp_buf_puts(out, rest);
}

/* Other calls may share the old string, so the call gets a new one. */
static void set_format(LLVMModuleRef module, LLVMValueRef call, const clp_buf *format)
{
    LLVMValueRef old = LLVMGetOperand(call, FORMAT_ARGUMENT);
    LLVMValueRef text = LLVMConstStringInContext(LLVMGetModuleContext(module), format->data,
                                                 (unsigned)format->size, false);
    LLVMValueRef variable = ir_add_variable(module, "format", ir_space(old), text);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetOperand(call, FORMAT_ARGUMENT, LLVMConstPointerCast(variable, LLVMTypeOf(old)));
}

/* A call whose format is no constant string stays as it is. */
static void rewrite_call(LLVMModuleRef module, LLVMValueRef call)
{
    clp_buf old_format = {0}, new_format = {0};
    if (seam_constant_string(LLVMGetOperand(call, FORMAT_ARGUMENT), ir_writer(&old_format)))
        widen_arguments(call, clp_buf_str(&old_format), &new_format);
    if (new_format.size && !clp_equal(new_format.data, old_format.data))
        set_format(module, call, &new_format);
    clp_buf_free(&old_format);
    clp_buf_free(&new_format);
}

void legalise_printf_vectors(LLVMModuleRef module)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, "printf");
    if (!function || !LLVMIsDeclaration(function) || !LLVMCountParams(function))
        return;
    ir_values calls = ir_calls_of(function);
    for (size_t i = 0; i < calls.count; i++)
        rewrite_call(module, calls.items[i]);
    ir_values_free(&calls);
}
