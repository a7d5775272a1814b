/* OpenCL C lets a conversion between integers name a rounding mode, which changes nothing.
 * Translator 22 writes the mode as a decoration, and SPIR-V allows that only where one side is a
 * real. So the mode is taken off the call:
 *
 *     before:  convert_uchar_sat_rte(an_int)
 *     after:   convert_uchar_sat(an_int) */
#include "targets/spirv/spirv.h"

#include <string.h>

static LLVMValueRef drop_rounding(LLVMValueRef call, const builtin_signature *signature)
{
    if (!clp_starts_with(signature->name, "convert_") || signature->count != 1)
        return NULL;
    builtin_signature plain = *signature;
    char *mode = strstr(plain.name, "_rt");
    LLVMValueRef value = LLVMGetOperand(call, 0);
    if (!mode || !ir_int_bits(LLVMTypeOf(value)) || !ir_int_bits(LLVMTypeOf(call)))
        return NULL;
    *mode = '\0';
    return builtin_call_like(ir_before(call), call, &plain, LLVMTypeOf(call), &value);
}

void spirv_drop_idle_roundings(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, drop_rounding);
}
