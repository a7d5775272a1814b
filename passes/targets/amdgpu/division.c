/* OpenCL lets a quotient of floats be 2.5 ulp off. Before LLVM 17, the back end uses that only
 * where denormals are flushed, and else rounds correctly, with twice the registers. The GPU's
 * reciprocal is within 1 ulp, but takes and gives no denormal, so it gets only the significand:
 *     a / b = ldexp(significand(a) * rcp(significand(b)), exponent(a) - exponent(b))
 * A zero, an infinity or a NaN is its own significand. */
#include "targets/amdgpu/mends.h"

#include <math.h>
#include <string.h>

#define ALLOWED_ULP 2.5

static unsigned find_intrinsic(const char *name)
{
    return LLVMLookupIntrinsicID(name, strlen(name));
}

static LLVMValueRef call(LLVMBuilderRef b, const char *name, LLVMTypeRef *types, size_t type_count,
                         LLVMValueRef *args)
{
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
    if (!LLVMIsAConstantFP(value))
        return (parts){call(b, "llvm.amdgcn.frexp.mant", &real, 1, &value),
                       call(b, "llvm.amdgcn.frexp.exp", (LLVMTypeRef[]){integer, real}, 2, &value)};
    LLVMBool is_rounded;
    int exponent = 0;
    double half = frexp(LLVMConstRealGetDouble(value, &is_rounded), &exponent);
    /* From 1 to 2, so that a power of two needs no multiplication. */
    return (parts){LLVMConstReal(real, 2 * half), ir_int(integer, exponent - 1)};
}

static LLVMValueRef divide(LLVMBuilderRef b, LLVMValueRef dividend, LLVMValueRef divisor)
{
    parts top = split(b, dividend), bottom = split(b, divisor);
    LLVMTypeRef types[] = {LLVMTypeOf(dividend), LLVMTypeOf(top.exponent)};
    LLVMValueRef reciprocal = call(b, "llvm.amdgcn.rcp", types, 1, &bottom.significand), args[2];
    args[0] = LLVMBuildFMul(b, top.significand, reciprocal, "");
    args[1] = LLVMBuildSub(b, top.exponent, bottom.exponent, "");
    return find_intrinsic("llvm.ldexp") ? call(b, "llvm.ldexp", types, 2, args)
                                        : call(b, "llvm.amdgcn.ldexp", types, 1, args);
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
        if (clp_span_starts(ir_text_attribute(function, "denormal-fp-math-f32"), "preserve-sign"))
            continue;
        FOR_BODY (instruction, function)
            if (is_slow_division(instruction))
                ir_push(&divisions, instruction);
    }
    for (size_t i = 0; i < divisions.count; i++)
        replace(divisions.items[i]);
    ir_values_free(&divisions);
}
