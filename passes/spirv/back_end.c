/* Rewrites the calls that LLVM 22's SPIR-V back end turns into invalid instructions. */
#include "builtins.h"
#include "spirv/spirv.h"

#include <string.h>

/* It passes a string as a pointer to the whole array, unless an instruction finds the first byte.
 * The builder would fold that instruction, so it is built on a stand-in. */
static void point_at_bytes(LLVMValueRef call)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(call));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef text = LLVMGetOperand(call, i), zero = ir_i32(context, 0);
        if (!LLVMIsAGlobalVariable(text))
            continue;
        LLVMBuilderRef b = ir_before(call);
        LLVMValueRef stand_in = LLVMBuildFreeze(b, text, "");
        LLVMSetOperand(call, i,
                       LLVMBuildInBoundsGEP2(b, LLVMGlobalGetValueType(text), stand_in,
                                             (LLVMValueRef[]){zero, zero}, 2, ""));
        ir_replace(stand_in, text);
    }
}

/* any and all test the top bit of each lane. */
static LLVMValueRef fold_signs(LLVMValueRef call, LLVMOpcode opcode)
{
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef vector = LLVMGetOperand(call, 0), folded = ir_lane(b, vector, 0);
    for (unsigned i = 1; i < ir_lanes(LLVMTypeOf(vector)); i++)
        folded = LLVMBuildBinOp(b, opcode, folded, ir_lane(b, vector, i), "");
    LLVMValueRef is_set = LLVMBuildICmp(b, LLVMIntSLT, folded, ir_int(LLVMTypeOf(folded), 0), "");
    return LLVMBuildSelect(b, is_set, ir_int(LLVMTypeOf(call), 1), ir_int(LLVMTypeOf(call), 0), "");
}

/* SPIR-V has no conversion that keeps the width, but for saturation that changes the sign. */
static bool converts_nothing(LLVMValueRef call, const builtin_signature *s)
{
    const char *to = clp_after(s->name, "convert_");
    return to && LLVMTypeOf(call) == LLVMTypeOf(LLVMGetOperand(call, 0)) &&
           (!strstr(to, "_sat") ||
            (*to == 'u') == (strchr("htjm", s->params[0].scalar[0]) != NULL));
}

static void rewrite(LLVMValueRef call, const char *name)
{
    builtin_signature s;
    if (clp_equal(name, "printf"))
        point_at_bytes(call);
    else if (!builtin_parse(name, &s) || !s.count || s.count != LLVMGetNumArgOperands(call))
        return;
    else if (clp_has_word("any all", s.name))
        ir_replace(call, fold_signs(call, clp_equal(s.name, "any") ? LLVMOr : LLVMAnd));
    else if (converts_nothing(call, &s))
        ir_replace(call, LLVMGetOperand(call, 0));
}

void spirv_prepare_for_back_end(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        ir_values calls = LLVMIsDeclaration(function) ? ir_calls_of(function) : (ir_values){0};
        for (size_t i = 0; i < calls.count; i++)
            rewrite(calls.items[i], ir_name(function));
        ir_values_free(&calls);
    }
}
