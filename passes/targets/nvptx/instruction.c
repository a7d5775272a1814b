/* One PTX instruction, for which LLVM has no word that it leaves alone. */
#include "targets/nvptx/nvptx.h"

#include <stdlib.h>

static const char *constraint_for(LLVMTypeRef type)
{
    unsigned bits = ir_scalar_bits(type);
    if (ir_int_bits(type))
        return bits == 64 ? "l" : bits == 32 ? "r" : "h";
    return bits == 64 ? "d" : "f";
}

LLVMValueRef nvptx_instruction(LLVMBuilderRef b, const char *name, LLVMTypeRef result,
                               LLVMValueRef *operands, unsigned count)
{
    LLVMTypeRef *types = clp_zalloc(count, sizeof(LLVMTypeRef));
    clp_buf text = {0}, constraints = {0};
    clp_buf_printf(&text, "%s $0", name);
    clp_buf_printf(&constraints, "=%s", constraint_for(result));
    for (unsigned i = 0; i < count; i++) {
        types[i] = LLVMTypeOf(operands[i]);
        clp_buf_printf(&text, ", $%u", i + 1);
        clp_buf_printf(&constraints, ",%s", constraint_for(types[i]));
    }
    clp_buf_putc(&text, ';');
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef code =
        LLVMGetInlineAsm(type, text.data, text.size, constraints.data, constraints.size, false,
                         false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(b, type, code, operands, count, "");
    seam_mark_pure(call);
    free(types);
    clp_buf_free(&text);
    clp_buf_free(&constraints);
    return call;
}
