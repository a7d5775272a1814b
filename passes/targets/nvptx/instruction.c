/* Builds inline PTX, for an instruction that LLVM's IR cannot express, or that LLVM must not
 * optimise as it would the plain IR. */
#include "targets/nvptx/nvptx.h"

#include <stdio.h>
#include <stdlib.h>

/* The letter by which inline PTX asks for a register of that scalar type. */
static const char *constraint_for(LLVMTypeRef type)
{
    unsigned bits = ir_scalar_bits(type);
    if (ir_int_bits(type) == 0)
        return bits == 64 ? "d" : "f";
    if (bits == 64)
        return "l";
    return bits == 32 ? "r" : "h";
}

LLVMValueRef nvptx_pure_text(LLVMBuilderRef b, const char *text, LLVMTypeRef result,
                             LLVMValueRef *operands, unsigned count)
{
    LLVMTypeRef *types = clp_zalloc(count, sizeof(LLVMTypeRef));
    clp_buf constraints = {0};
    clp_buf_printf(&constraints, "=%s", constraint_for(result));
    for (unsigned i = 0; i < count; i++) {
        types[i] = LLVMTypeOf(operands[i]);
        clp_buf_printf(&constraints, ",%s", constraint_for(types[i]));
    }
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef code = ir_inline_assembly(type, text, constraints.data, false);
    LLVMValueRef call = LLVMBuildCall2(b, type, code, operands, count, "");
    seam_mark_pure(call);
    free(types);
    clp_buf_free(&constraints);
    return call;
}

LLVMValueRef nvptx_instruction(LLVMBuilderRef b, const char *name, LLVMTypeRef result,
                               LLVMValueRef *operands, unsigned count)
{
    clp_buf text = {0};
    clp_buf_printf(&text, "%s $0", name);
    for (unsigned i = 0; i < count; i++)
        clp_buf_printf(&text, ", $%u", i + 1);
    clp_buf_putc(&text, ';');
    LLVMValueRef call = nvptx_pure_text(b, text.data, result, operands, count);
    clp_buf_free(&text);
    return call;
}

LLVMValueRef nvptx_statement(LLVMBuilderRef b, const char *text)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(ir_function_at(b)));
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false);
    return LLVMBuildCall2(b, type, ir_inline_assembly(type, text, "", true), NULL, 0, "");
}

bool nvptx_can_hide(LLVMValueRef value)
{
    unsigned bits = ir_int_bits(LLVMTypeOf(value));
    return bits == 16 || bits == 32 || bits == 64 ||
           (bits == 128 && !ir_is_vector(LLVMTypeOf(value)));
}

LLVMValueRef nvptx_hide(LLVMBuilderRef b, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = ir_int_bits(type);
    CLP_ASSERT(nvptx_can_hide(value));
    if (bits == 128) { /* no register is so wide */
        LLVMTypeRef long2 = LLVMVectorType(ir_int_like(type, 64), 2);
        LLVMValueRef pair = LLVMBuildBitCast(b, value, long2, "");
        return LLVMBuildBitCast(b, nvptx_hide(b, pair), type, "");
    }
    char move[16];
    (void)snprintf(move, sizeof move, "mov.b%u", bits);
    ir_values lanes = {0};
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        LLVMValueRef lane = ir_lane(b, value, i);
        ir_push(&lanes, nvptx_instruction(b, move, ir_scalar(type), &lane, 1));
    }
    LLVMValueRef hidden = ir_gather(b, type, lanes.items);
    ir_values_free(&lanes);
    return hidden;
}
