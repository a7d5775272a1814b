/* OpenCL lets a quotient of floats be 2.5 ulp off. Before LLVM 17, the back end uses that freedom
 * only where denormals are flushed. Elsewhere it rounds correctly, with twice the registers.
 *
 * So this pass divides with the GPU's reciprocal. That is within 1 ulp, but takes and gives no
 * denormal, so it gets only the significand:
 *
 *     a / b = ldexp(significand(a) * rcp(significand(b)), exponent(a) - exponent(b))
 *
 * A zero, an infinity or a NaN is its own significand. */
#include "targets/amdgpu/mends.h"

#include <math.h>
#include <string.h>

#define ALLOWED_ULP 2.5

static unsigned find_intrinsic(const char *name)
{
    return LLVMLookupIntrinsicID(name, strlen(name));
}

/* `types` choose among the overloads of the intrinsic. */
static LLVMValueRef call_intrinsic(LLVMBuilderRef b, const char *name, LLVMTypeRef *types,
                                   size_t type_count, LLVMValueRef *args)
{
    CLP_ASSERT(find_intrinsic(name));
    LLVMModuleRef module = LLVMGetGlobalParent(ir_function_at(b));
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(module, find_intrinsic(name), types, type_count);
    return LLVMBuildCall2(b, LLVMGlobalGetValueType(function), function, args,
                          LLVMCountParams(function), "");
}

typedef struct {
    LLVMValueRef significand, exponent;
} parts;

static parts split(LLVMBuilderRef b, LLVMValueRef value)
{
    LLVMTypeRef real = LLVMTypeOf(value), integer = ir_int_like(real, 32);
    if (!LLVMIsAConstantFP(value)) {
        parts made;
        made.significand = call_intrinsic(b, "llvm.amdgcn.frexp.mant", &real, 1, &value);
        made.exponent =
            call_intrinsic(b, "llvm.amdgcn.frexp.exp", (LLVMTypeRef[]){integer, real}, 2, &value);
        return made;
    }
    LLVMBool is_rounded;
    int exponent = 0;
    double fraction = frexp(LLVMConstRealGetDouble(value, &is_rounded), &exponent);
    /* frexp gives 0.5 to 1. From 1 to 2, a power of two needs no multiplication. */
    return (parts){LLVMConstReal(real, 2 * fraction), ir_int(integer, exponent - 1)};
}

static LLVMValueRef divide(LLVMBuilderRef b, LLVMValueRef dividend, LLVMValueRef divisor)
{
    parts top = split(b, dividend);
    parts bottom = split(b, divisor);
    LLVMTypeRef types[] = {LLVMTypeOf(dividend), LLVMTypeOf(top.exponent)};
    LLVMValueRef reciprocal = call_intrinsic(b, "llvm.amdgcn.rcp", types, 1, &bottom.significand);
    LLVMValueRef significand = LLVMBuildFMul(b, top.significand, reciprocal, "");
    LLVMValueRef exponent = LLVMBuildSub(b, top.exponent, bottom.exponent, "");
    LLVMValueRef args[] = {significand, exponent};
    if (find_intrinsic("llvm.ldexp")) /* older LLVMs have only AMD's own */
        return call_intrinsic(b, "llvm.ldexp", types, 2, args);
    return call_intrinsic(b, "llvm.amdgcn.ldexp", types, 1, args);
}

static bool is_slow_division(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return LLVMGetInstructionOpcode(instruction) == LLVMFDiv && ir_scalar_bits(type) == 32 &&
           seam_allowed_ulp(instruction) >= ALLOWED_ULP && !seam_may_approximate(instruction);
}

static void replace(LLVMValueRef division)
{
    LLVMBuilderRef b = ir_before(division);
    ir_values lanes = {0};
    for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(division)); i++) {
        LLVMValueRef dividend = ir_lane(b, LLVMGetOperand(division, 0), i);
        ir_push(&lanes, divide(b, dividend, ir_lane(b, LLVMGetOperand(division, 1), i)));
    }
    ir_replace(division, ir_gather(b, LLVMTypeOf(division), lanes.items));
    ir_values_free(&lanes);
}

void amdgpu_divide_floats(LLVMModuleRef module)
{
    ir_values divisions = {0};
    FOR_FUNCTIONS (function, module) {
        bool flushes_denormals =
            clp_span_starts(ir_text_attribute(function, "denormal-fp-math-f32"), "preserve-sign");
        if (flushes_denormals)
            continue;
        FOR_BODY (instruction, function)
            if (is_slow_division(instruction))
                ir_push(&divisions, instruction);
    }
    for (size_t i = 0; i < divisions.count; i++)
        replace(divisions.items[i]);
    ir_values_free(&divisions);
}
