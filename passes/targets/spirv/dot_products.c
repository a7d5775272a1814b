/* Translator 15 does not know dot_4x8packed_* or dot_acc_sat_4x8packed_*, and leaves each as an
 * import that no driver supplies. It does know the same products of vectors of four bytes:
 *
 *     before:  dot_4x8packed_us_int(a, b)
 *     after:   dot(as_uchar4(a), as_char4(b))
 */
#include "targets/spirv/spirv.h"

#include <string.h>

/* The letters of types in a mangled name. */
enum { MANGLED_CHAR = 'c', MANGLED_UCHAR = 'h', MANGLED_INT = 'i', MANGLED_UINT = 'j' };

static LLVMValueRef call_on_vectors(LLVMValueRef call, const builtin_signature *packed)
{
    static const char infix[] = "4x8packed_";
    const char *found = strstr(packed->name, infix);
    if (!found)
        return NULL;
    const char *signs = found + strlen(infix); /* "u" or "s" for each of the two factors */
    LLVMBuilderRef b = ir_before(call);
    LLVMTypeRef result = LLVMTypeOf(call);
    LLVMTypeRef bytes = LLVMVectorType(LLVMInt8TypeInContext(LLVMGetTypeContext(result)), 4);
    builtin_signature signature = {.name = "dot", .count = 2};
    LLVMValueRef args[3];
    for (unsigned i = 0; i < 2; i++) {
        char element = signs[i] == 'u' ? MANGLED_UCHAR : MANGLED_CHAR;
        signature.params[i] = (builtin_param){.scalar = {element}, .lanes = 4};
        args[i] = LLVMBuildBitCast(b, LLVMGetOperand(call, i), bytes, "");
    }
    if (LLVMGetNumArgOperands(call) == 3) {
        char accumulator = clp_starts_with(signs, "uu") ? MANGLED_UINT : MANGLED_INT;
        strcpy(signature.name, "dot_acc_sat");
        signature.params[2] = (builtin_param){.scalar = {accumulator}, .lanes = 1};
        signature.count = 3;
        args[2] = LLVMGetOperand(call, 2);
    }
    return builtin_call(b, &signature, result, args);
}

void spirv_unpack_dot_products(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, call_on_vectors);
}
