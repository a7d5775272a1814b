/* PoCL's printf reads a vector of 32 bits or fewer from the wrong place: 3.1's from SPIR, and 6.0's
 * from SPIR-V. Such a vector is passed with elements of 32 bits, and the format says so, which
 * prints the same. */
#include "legalise/legalise.h"

#include <string.h>

static bool is_small_vector(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return ir_is_vector(type) && ir_lanes(type) * ir_scalar_bits(type) <= 32;
}

static void widen(LLVMValueRef call, unsigned index, char conversion)
{
    LLVMValueRef vector = LLVMGetOperand(call, index);
    LLVMTypeRef type = LLVMTypeOf(vector), real = LLVMFloatTypeInContext(LLVMGetTypeContext(type));
    LLVMBuilderRef b = ir_before(call);
    bool is_signed = conversion == 'd' || conversion == 'i';
    LLVMSetOperand(call, index,
                   ir_int_bits(type)
                       ? LLVMBuildIntCast2(b, vector, ir_int_like(type, 32), is_signed, "")
                       : LLVMBuildFPExt(b, vector, ir_shaped(real, type), ""));
}

/* Widens the call's small vectors, and writes the format that goes with them. */
static void rewrite_format(LLVMValueRef call, const char *at, clp_buf *format)
{
    unsigned index = 1;
    for (const char *percent; (percent = strchr(at, '%'));) {
        const char *length = percent + 1 + strspn(percent + 1, "-+ #0123456789.v");
        const char *conversion = length + strspn(length, "hl");
        clp_buf_add(format, at, (size_t)(length - at));
        at = conversion + (*conversion != '\0');
        if (index < LLVMGetNumArgOperands(call) && *conversion && *conversion != '%' &&
            is_small_vector(LLVMGetOperand(call, index))) {
            widen(call, index, *conversion);
            clp_buf_printf(format, "hl%c", *conversion);
        } else {
            clp_buf_add(format, length, (size_t)(at - length));
        }
        index += *conversion != '%';
    }
    clp_buf_puts(format, at);
}

static void rewrite_call(LLVMModuleRef module, LLVMValueRef call)
{
    clp_buf old = {0}, format = {0};
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    if (seam_constant_string(pointer, ir_writer(&old)))
        rewrite_format(call, clp_buf_str(&old), &format);
    if (format.size && !clp_equal(format.data, old.data)) {
        LLVMValueRef text = LLVMConstStringInContext(LLVMGetModuleContext(module), format.data,
                                                     (unsigned)format.size, false);
        LLVMValueRef variable = ir_add_variable(module, "format", ir_space(pointer), text);
        LLVMSetGlobalConstant(variable, true);
        LLVMSetOperand(call, 0, LLVMConstPointerCast(variable, LLVMTypeOf(pointer)));
    }
    clp_buf_free(&old);
    clp_buf_free(&format);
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
