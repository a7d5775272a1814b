/* Hides a value from the back end by an xor with a zero that it cannot see through:
 *
 *     before:  sdiv %x, %y
 *     after:   %zero = asm "; a zero that hides dividends"(0)      at the function's start
 *              sdiv (xor %x, %zero), %y
 *
 * That costs one instruction. Assembly around the value itself would cost none, but would have to
 * say whether the value is the same for the whole wave, which only the back end knows. */
#include "targets/amdgpu/mends.h"

/* One mend's work on one function. */
typedef struct {
    const char *what;
    bool keeps_high_halves;
    LLVMValueRef zero32, zero64; /* each is made when it is first needed */
} hiding;

/* Builds a zero in a scalar register, at the function's start. Each mend's zero has a text of its
 * own, since two xors with the same zero would cancel. */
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

/* Returns the zero for a value of `bits`. Widened with zeros, one of 32 bits hides only the low
 * half of a long. */
static LLVMValueRef zero_for(hiding *h, LLVMValueRef function, unsigned bits)
{
    bool is_wide = bits > 32 && !h->keeps_high_halves;
    LLVMValueRef *zero = is_wide ? &h->zero64 : &h->zero32;
    if (!*zero)
        *zero = add_zero(function, is_wide ? 64 : 32, h->what);
    return *zero;
}

static void hide(hiding *h, LLVMValueRef user, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(user, index);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(user));
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(layout, ir_scalar(type));
    LLVMValueRef zero = zero_for(h, ir_function_of(user), bits); /* this moves the builder */

    LLVMBuilderRef b = ir_before(user);
    LLVMTypeRef integer = ir_int_like(type, bits);
    zero = LLVMBuildIntCast2(b, zero, ir_scalar(integer), false, "");
    if (ir_is_vector(type))
        zero = ir_splat(b, zero, ir_lanes(type));
    LLVMOpcode to_integer = ir_is_pointer(type) ? LLVMPtrToInt : LLVMBitCast;
    LLVMOpcode from_integer = ir_is_pointer(type) ? LLVMIntToPtr : LLVMBitCast;
    LLVMValueRef hidden =
        LLVMBuildXor(b, LLVMBuildCast(b, to_integer, value, integer, ""), zero, "");
    LLVMSetOperand(user, index, LLVMBuildCast(b, from_integer, hidden, type, ""));
}

static void hide_all(LLVMValueRef function, operand_rule *rule, hiding h)
{
    FOR_BODY (at, function) {
        if (LLVMIsAPHINode(at))
            continue;
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++)
            if (rule(at, i))
                hide(&h, at, i);
    }
}

void amdgpu_hide(LLVMValueRef function, operand_rule *rule, const char *what)
{
    hide_all(function, rule, (hiding){.what = what});
}

void amdgpu_hide_low_halves(LLVMValueRef function, operand_rule *rule, const char *what)
{
    hide_all(function, rule, (hiding){.what = what, .keeps_high_halves = true});
}
