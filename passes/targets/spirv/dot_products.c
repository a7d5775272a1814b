/* Translator 15 does not know dot_4x8packed_* or dot_acc_sat_4x8packed_*, and leaves each as an
 * import that no driver supplies. It does know the same products of vectors of four bytes. */
#include "targets/spirv/spirv.h"

#include <string.h>

/* `signs` has "u" or "s" for each of the two factors. */
static void call_on_vectors(LLVMValueRef call, const char *signs)
{
    LLVMBuilderRef b = ir_before(call);
    LLVMTypeRef result = LLVMTypeOf(call);
    LLVMTypeRef bytes = LLVMVectorType(LLVMInt8TypeInContext(LLVMGetTypeContext(result)), 4);
    builtin_signature signature = {.name = "dot", .count = 2};
    LLVMValueRef args[3];
    for (unsigned i = 0; i < 2; i++) {
        signature.params[i] = (builtin_param){.scalar = {signs[i] == 'u' ? 'h' : 'c'}, .lanes = 4};
        args[i] = LLVMBuildBitCast(b, LLVMGetOperand(call, i), bytes, "");
    }
    if (LLVMGetNumArgOperands(call) == 3) {
        bool is_unsigned = clp_starts_with(signs, "uu");
        strcpy(signature.name, "dot_acc_sat");
        signature.params[2] = (builtin_param){.scalar = {is_unsigned ? 'j' : 'i'}, .lanes = 1};
        signature.count = 3;
        args[2] = LLVMGetOperand(call, 2);
    }
    ir_replace(call, builtin_call(b, &signature, result, args));
}

void spirv_unpack_dot_products(LLVMModuleRef module)
{
    static const char packed[] = "4x8packed_";
    FOR_FUNCTIONS (function, module) {
        const char *at = clp_span_find(builtin_base_name(ir_name(function)), packed);
        if (!at || !LLVMIsDeclaration(function))
            continue;
        ir_values calls = ir_calls_of(function);
        for (size_t i = 0; i < calls.count; i++)
            call_on_vectors(calls.items[i], at + strlen(packed));
        ir_values_free(&calls);
    }
}
