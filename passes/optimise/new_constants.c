#include "optimise/new_constants.h"

#include "frontend/clang.h"
#include "ir/builtins.h"
#include "ir/index_uses.h"
#include "optimise/fusing.h"
#include "optimise/veils.h"
#include "seam/maths.h"

#include <math.h>
#include <string.h>

/* A larger private array or struct, in bytes, is not set to zero. */
enum { LARGEST_CLEARED_ARRAY = 128 };

/* Sets `variable` to zero after `start`, which is its alloca or the start of its lifetime. */
static void clear_after(LLVMValueRef start, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    LLVMContextRef context = LLVMGetTypeContext(type);
    unsigned long long size =
        LLVMABISizeOfType(LLVMGetModuleDataLayout(ir_module_of(variable)), type);
    LLVMValueRef next = ir_next(start);
    while (LLVMIsAAllocaInst(next))
        next = ir_next(next);
    LLVMBuilderRef b = ir_before(next);
    if (ir_scalar_bits(type))
        LLVMSetAlignment(LLVMBuildStore(b, LLVMConstNull(type), variable),
                         LLVMGetAlignment(variable));
    else if (!ir_holds_pointer(type) && ir_member_count(type) && size <= LARGEST_CLEARED_ARRAY)
        LLVMBuildMemSet(b, variable, LLVMConstNull(LLVMInt8TypeInContext(context)),
                        ir_i32(context, (unsigned)size), LLVMGetAlignment(variable));
}

/* Starts private variables at zero. A constant may cut off the only assignment to a variable. To
 * branch on that variable, or to pass it to a helper that ignores it, would then be undefined. */
static void clear_variables(LLVMValueRef function)
{
    ir_values starts = {0};
    FOR_BODY (at, function)
        if (LLVMIsAAllocaInst(at) || ir_calls(at, "llvm.lifetime.start"))
            ir_push(&starts, at);
    for (size_t i = 0; i < starts.count; i++) {
        LLVMValueRef start = starts.items[i];
        LLVMValueRef variable = start;
        if (LLVMIsACallInst(start)) /* the pointer is its last argument */
            variable = LLVMGetOperand(start, ir_input_count(start) - 1);
        if (LLVMIsABitCastInst(variable))
            variable = LLVMGetOperand(variable, 0);
        if (LLVMIsAAllocaInst(variable))
            clear_after(start, variable);
    }
    ir_values_free(&starts);
}

static bool is_sum_or_product(LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul;
}

/* Makes a sum or a product wrap, where LLVM would take an overflow for poison. One that already has
 * a constant operand stays, since the driver's own build draws the same conclusions from it. */
static void let_overflow(LLVMValueRef at)
{
    if (!LLVMIsAConstant(LLVMGetOperand(at, 0)) && !LLVMIsAConstant(LLVMGetOperand(at, 1)) &&
        !ir_is_only_index(at))
        seam_drop_poison_flags(at);
}

/* Whether the instruction calls a builtin that PoCL 3.1 and 7.1 write with signed arithmetic which
 * may overflow. */
static bool may_overflow_inside(LLVMValueRef at)
{
    if (ir_is_24_bit_product(at))
        return !ir_is_only_index(at);
    return clp_span_is(builtin_called_by(at), "abs_diff");
}

/* Takes operand `index` modulo `limit`. LLVM gives poison for a shift or a lane past its limit. */
static void wrap_operand(LLVMValueRef at, unsigned index, unsigned limit)
{
    CLP_ASSERT(limit > 0);
    LLVMValueRef value = LLVMGetOperand(at, index);
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = ir_int_bits(type);
    bool can_reach_limit = bits >= 32 || limit < (1U << bits);
    if (LLVMIsAConstant(value) || !can_reach_limit)
        return;
    LLVMBuilderRef b = ir_before(at);
    bool is_power_of_two = (limit & (limit - 1)) == 0;
    if (is_power_of_two)
        LLVMSetOperand(at, index, LLVMBuildAnd(b, value, ir_int(type, limit - 1), ""));
    else
        LLVMSetOperand(at, index, LLVMBuildURem(b, value, ir_int(type, limit), ""));
}

static void guard_integers(LLVMValueRef at)
{
    enum { SHIFT_COUNT = 1 };
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    if (is_sum_or_product(at)) {
        let_overflow(at);
    } else if (may_overflow_inside(at)) {
        for (unsigned i = 0; i < ir_input_count(at); i++)
            veil_operand(at, i, VEIL_ALWAYS);
    } else if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) {
        /* Clang wraps the count of each shift in source, but an input that is IR may not have. */
        wrap_operand(at, SHIFT_COUNT, ir_int_bits(LLVMTypeOf(at)));
    } else if (opcode == LLVMExtractElement || opcode == LLVMInsertElement) {
        unsigned lane_operand = ir_input_count(at) - 1;
        wrap_operand(at, lane_operand, ir_lanes(LLVMTypeOf(LLVMGetOperand(at, 0))));
    } else {
        guard_division(at);
    }
}

static bool converts_real_to_integer(LLVMValueRef at)
{
    if (clp_span_starts(builtin_called_by(at), "convert_"))
        return ir_int_bits(LLVMTypeOf(at)) && ir_is_real(LLVMGetOperand(at, 0));
    return LLVMIsAFPToSIInst(at) || LLVMIsAFPToUIInst(at);
}

/* For a float outside the integer's range, the device chooses the result, and LLVM gives poison. So
 * the float is veiled, unless it is within half of the signed range, which is safe in every
 * rounding mode. */
static void guard_conversion(LLVMValueRef at)
{
    bool is_unsigned = LLVMIsAFPToUIInst(at) || clp_span_starts(builtin_called_by(at), "convert_u");
    double limit = ldexp(1, (int)ir_int_bits(LLVMTypeOf(at)) - 2);
    veil_operand(at, 0, (veil_range){is_unsigned ? 0 : -limit, limit});
}

/* Veils the floats among the first `count` operands. */
static void veil_reals(LLVMValueRef at, unsigned count, veil_range harmless)
{
    for (unsigned i = 0; i < count; i++)
        if (ir_is_real(LLVMGetOperand(at, i)))
            veil_operand(at, i, harmless);
}

/* Whether the builtin only moves, compares, adds or multiplies its floats. */
static bool is_plain_builtin(clp_span name)
{
    static const char *const plain[] = {
        "bitselect", "clamp",   "convert_", "copysign", "cross",  "dot",        "fabs",
        "fma",       "fmin",    "is",       "mad",      "max",    "min",        "mix",
        "select",    "shuffle", "sign",     "step",     "vstore", "write_image"};
    return clp_span_starts_any(name, plain, CLP_COUNT(plain));
}

/* A builtin that is not plain may convert to integers inside, in the driver's library. With
 * PoCL 3.1 and 7.1, rint(3e9f) or exp(NAN) is poison once the driver sees the constant. Floats
 * within 2^24 of zero stay visible. */
static void guard_library(LLVMValueRef at)
{
    clp_span name = builtin_called_by(at);
    if (name.size && !is_plain_builtin(name))
        veil_reals(at, ir_input_count(at), (veil_range){-0x1p24, 0x1p24});
}

/* From LLVM 17 on, -cl-finite-math-only also marks parameters and results, as `nofpclass`. This
 * takes those marks off a function or a call. */
static void drop_float_classes(LLVMValueRef owner, unsigned parameter_count)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("nofpclass", strlen("nofpclass"));
    if (!kind)
        return;
    /* The result has index 0, and the parameters follow from 1. */
    for (unsigned i = LLVMAttributeReturnIndex; i <= parameter_count; i++) {
        if (LLVMIsAFunction(owner))
            LLVMRemoveEnumAttributeAtIndex(owner, i, kind);
        else
            LLVMRemoveCallSiteEnumAttribute(owner, i, kind);
    }
}

/* Under -cl-finite-math-only, an infinity or a NaN gives some value. To LLVM it gives poison. An
 * instruction that only passes a value on loses its promises, and any other has its floats veiled.
 */
static void guard_finite_maths(LLVMValueRef at, float_rule floats)
{
    seam_maths allowed = seam_maths_of(at);
    if (LLVMIsACallInst(at))
        drop_float_classes(at, ir_input_count(at));
    if (!allowed.no_nans && !allowed.no_infinities && !allowed.no_signed_zeros)
        return;
    bool calls_helper = ir_callee(at) && !LLVMIsDeclaration(ir_callee(at));
    if (LLVMIsAPHINode(at) || LLVMIsASelectInst(at) || calls_helper)
        seam_drop_poison_flags(at);
    else if (floats != FLOATS_LOOSE)
        veil_reals(at, ir_input_count(at), VEIL_ALWAYS);
    else if (allowed.no_nans || allowed.no_infinities)
        veil_reals(at, ir_input_count(at), (veil_range){-INFINITY, INFINITY});
}

/* Keeps LLVM from rounding the product of a * b + c on its own. It may replace the instruction. */
static void guard_multiply_add(LLVMValueRef at, float_rule floats)
{
    enum { FACTOR_COUNT = 2, HALF_BITS = 16 };
    bool has_constant_product =
        LLVMIsAConstant(LLVMGetOperand(at, 0)) && LLVMIsAConstant(LLVMGetOperand(at, 1));
    bool is_wider_than_half = ir_scalar_bits(LLVMTypeOf(at)) > HALF_BITS;
    bool is_fused = floats == FLOATS_FUSED || floats == FLOATS_PINNED;
    if (is_fused && !has_constant_product && is_wider_than_half)
        ir_fuse(at); /* PoCL 7.1 fuses a * b + c in source, and not in SPIR-V */
    else
        veil_reals(at, FACTOR_COUNT, VEIL_ALWAYS);
}

/* Leaves to the device each operation that the compiler might round otherwise. A sum rounds alike
 * wherever it is computed. But a product may be fused into a sum, and a quotient or a builtin may
 * be less exact on the device than in the compiler. */
static void guard_rounding(LLVMValueRef at, float_rule floats)
{
    enum { INTEGER_EXPONENT = 1 };
    CLP_ASSERT(floats != FLOATS_LOOSE && ir_is_real(at));
    if (ir_calls(at, "llvm.fmuladd.")) {
        guard_multiply_add(at, floats);
        return;
    }
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    clp_span builtin = builtin_called_by(at);
    if (opcode == LLVMFMul || opcode == LLVMFDiv || opcode == LLVMFRem || builtin.size ||
        ir_calls(at, "llvm."))
        veil_reals(at, ir_input_count(at), VEIL_ALWAYS);
    if (clp_span_is(builtin, "pown") || clp_span_is(builtin, "rootn") ||
        clp_span_is(builtin, "ldexp"))
        veil_operand(at, INTEGER_EXPONENT, VEIL_ALWAYS);
}

static void guard_function(LLVMValueRef function, float_rule floats)
{
    /* The list is made first, so that the instructions which the guards add are not guarded. */
    ir_values all = {0};
    FOR_BODY (at, function)
        ir_push(&all, at);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef at = all.items[i];
        if (is_veil(at))
            continue;
        guard_integers(at);
        if (converts_real_to_integer(at))
            guard_conversion(at);
        guard_finite_maths(at, floats);
        if (floats != FLOATS_LOOSE && ir_is_real(at))
            guard_rounding(at, floats); /* last, since it may replace the instruction */
        else
            guard_library(at);
    }
    ir_values_free(&all);
}

static bool computes_reals(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function)
            if (ir_is_real(at))
                return true;
    return false;
}

void pass_expect_constants(LLVMModuleRef module, float_rule floats)
{
    FOR_FUNCTIONS (function, module) {
        drop_float_classes(function, LLVMCountParams(function));
        clear_variables(function);
    }
    ir_run_passes(module, "function(sroa)");
    /* What the driver's own build folds must be folded here too, to round alike. */
    bool keeps_floats = floats != FLOATS_LOOSE && computes_reals(module);
    if (keeps_floats)
        ir_run_passes(module, "cgscc(inline,function(sroa,sccp,instsimplify))");
    FOR_FUNCTIONS (function, module) {
        if (keeps_floats && floats == FLOATS_PINNED && !LLVMIsDeclaration(function))
            pass_pin_products(function);
        guard_function(function, floats);
    }
}
