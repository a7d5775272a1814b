/* Hides a value from the back end by an xor with a zero that it cannot see. That costs one
 * instruction. Assembly around the value itself would cost none, but would have to say whether the
 * value is the same for the whole wave, which only the back end knows. */
#include "targets/amdgpu/mends.h"

typedef struct {
    const char *what;
    bool keeps_high_halves;
    LLVMValueRef zeros[2]; /* of 32 and of 64 bits, once they are needed */
} hiding;

/* In a scalar register. Each mend's has its own text, since two xors with one zero cancel. */
static LLVMValueRef add_zero(LLVMValueRef function, unsigned bits, const char *what)
{
    LLVMTypeRef integer = LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(function)), bits);
    LLVMTypeRef type = LLVMFunctionType(integer, &integer, 1, false);
    LLVMValueRef zero = LLVMConstNull(integer);
    clp_buf comment = {0};
    clp_buf_printf(&comment, "; a zero that hides %s", what);
    LLVMValueRef code = ir_inline_assembly(type, comment.data, "=s,0", false);
    LLVMValueRef call = LLVMBuildCall2(ir_before(ir_first(function)), type, code, &zero, 1, "");
    seam_mark_pure(call);
    clp_buf_free(&comment);
    return call;
}

static LLVMValueRef as_integer(LLVMBuilderRef b, LLVMValueRef value, LLVMTypeRef integer)
{
    return ir_is_pointer(LLVMTypeOf(value)) ? LLVMBuildPtrToInt(b, value, integer, "")
                                            : LLVMBuildBitCast(b, value, integer, "");
}

static void hide(hiding *h, LLVMValueRef user, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(user, index);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(user));
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(layout, ir_scalar(type));
    bool is_wide = bits > 32 && !h->keeps_high_halves;
    if (!h->zeros[is_wide])
        h->zeros[is_wide] = add_zero(ir_function_of(user), is_wide ? 64 : 32, h->what);

    LLVMBuilderRef b = ir_before(user);
    LLVMTypeRef integer = ir_int_like(type, bits);
    LLVMValueRef zero = LLVMBuildIntCast2(b, h->zeros[is_wide], ir_scalar(integer), false, "");
    if (ir_is_vector(type))
        zero = ir_splat(b, zero, ir_lanes(type));
    LLVMValueRef hidden = LLVMBuildXor(b, as_integer(b, value, integer), zero, "");
    LLVMSetOperand(user, index,
                   ir_is_pointer(type) ? LLVMBuildIntToPtr(b, hidden, type, "")
                                       : LLVMBuildBitCast(b, hidden, type, ""));
}

static void hide_all(LLVMValueRef function, operand_rule *rule, hiding h)
{
    FOR_BODY (at, function)
        for (unsigned i = 0; !LLVMIsAPHINode(at) && i < (unsigned)LLVMGetNumOperands(at); i++)
            if (rule(at, i))
                hide(&h, at, i);
}

void amdgpu_hide(LLVMValueRef function, operand_rule *rule, const char *what)
{
    hide_all(function, rule, (hiding){.what = what});
}

void amdgpu_hide_low_halves(LLVMValueRef function, operand_rule *rule, const char *what)
{
    hide_all(function, rule, (hiding){.what = what, .keeps_high_halves = true});
}
