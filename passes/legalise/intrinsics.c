/* Intrinsics: each becomes plain instructions or an OpenCL builtin. Only fmuladd, memcpy and the
 * debug records remain. */
#include "legalise/intrinsics.h"

#include "ir/builtins.h"
#include "legalise/legalise.h"

#include <string.h>

static LLVMValueRef drop(const intrinsic_call *c)
{
    return LLVMGetFirstUse(c->call) ? LLVMConstNull(LLVMTypeOf(c->call)) : NULL;
}

static LLVMValueRef first_argument(const intrinsic_call *c)
{
    return c->args[0];
}

static LLVMValueRef unknown_size(const intrinsic_call *c)
{
    return ir_int(LLVMTypeOf(c->call), LLVMIsNull(c->args[1]) ? -1 : 0);
}

static LLVMValueRef to_builtin(const intrinsic_call *c)
{
    LLVMValueRef args[] = {c->args[0], c->args[1], c->args[2]};
    return builtin_call_pure(c->b, c->builtin, args, c->count);
}

static LLVMValueRef to_pown(const intrinsic_call *c)
{
    LLVMTypeRef int32 = ir_int_like(ir_scalar(c->type), 32);
    LLVMValueRef args[] = {c->args[0], LLVMBuildIntCast2(c->b, c->args[1], int32, true, "")};
    if (ir_is_vector(c->type) && !ir_is_vector(LLVMTypeOf(args[1])))
        args[1] = ir_splat(c->b, args[1], ir_lanes(c->type));
    return builtin_call_pure(c->b, "pown", args, 2);
}

/* llvm.minimum and llvm.maximum: unlike fmin, they give NaN for NaN and put -0 below +0. */
static LLVMValueRef lower_strict_extreme(const intrinsic_call *c)
{
    LLVMBuilderRef b = c->b;
    LLVMValueRef x = c->args[0], y = c->args[1];
    LLVMTypeRef bits = ir_int_like(c->type, ir_scalar_bits(c->type));
    LLVMValueRef x_bits = LLVMBuildBitCast(b, x, bits, ""),
                 y_bits = LLVMBuildBitCast(b, y, bits, "");
    LLVMValueRef tie = LLVMBuildBinOp(b, (LLVMOpcode)c->mode, x_bits, y_bits, "");
    LLVMValueRef result = to_builtin(c);
    tie = LLVMBuildBitCast(b, tie, c->type, "");
    result = LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealOEQ, x, y, ""), tie, result, "");
    LLVMValueRef has_nan = LLVMBuildFCmp(b, LLVMRealUNO, x, y, "");
    return LLVMBuildSelect(b, has_nan, LLVMBuildFAdd(b, x, y, ""), result, "");
}

/* Folds the lanes in order, which floating-point sums require. */
static LLVMValueRef reduce(const intrinsic_call *c, intrinsic_rule *combine)
{
    LLVMValueRef vector = c->args[c->count - 1];
    intrinsic_call step = *c;
    step.count = 2;
    step.type = ir_scalar(LLVMTypeOf(vector));
    step.args[0] = c->count == 2 ? c->args[0] : ir_lane(c->b, vector, 0);
    for (unsigned i = c->count == 1; i < ir_lanes(LLVMTypeOf(vector)); i++) {
        step.args[1] = ir_lane(c->b, vector, i);
        step.args[0] = combine(&step);
    }
    return step.args[0];
}

static LLVMValueRef to_operator(const intrinsic_call *c)
{
    return LLVMBuildBinOp(c->b, (LLVMOpcode)c->mode, c->args[0], c->args[1], "");
}

/* SPIR-V has a copy, but no fill and no move. */
static LLVMValueRef to_loop(const intrinsic_call *c)
{
    LLVMValueRef other = ir_move_in_one_space(c->call, IR_GENERIC, IR_CONSTANT);
    seam_expand_memory_call(other ? other : c->call);
    if (other)
        ir_replace(other, NULL);
    return NULL;
}

enum { SIGNED = 1, CALLS_BUILTIN = 2, REDUCES = 4 };

typedef struct {
    const char *name; /* between "llvm." and the types */
    intrinsic_rule *rule;
    int mode;
    unsigned flags;
    const char *builtin;
} entry;

#define BUILTIN(name, builtin)                                                                     \
    {                                                                                              \
        name, to_builtin, 0, CALLS_BUILTIN, builtin                                                \
    }
#define REDUCE(name, rule, mode, builtin)                                                          \
    {                                                                                              \
        "vector.reduce." name, rule, mode, REDUCES, builtin                                        \
    }
#define RULE(name, rule, mode, flags)                                                              \
    {                                                                                              \
        name, rule, mode, flags, NULL                                                              \
    }

/* clang-format off */
static const entry TABLE[] = {
    RULE("assume", drop, 0, 0), RULE("lifetime", drop, 0, 0), RULE("invariant", drop, 0, 0),
    RULE("experimental.noalias.scope.decl", drop, 0, 0), RULE("sideeffect", drop, 0, 0),
    RULE("donothing", drop, 0, 0), RULE("prefetch", drop, 0, 0), RULE("pseudoprobe", drop, 0, 0),
    RULE("var.annotation", drop, 0, 0), RULE("is.constant", drop, 0, 0), RULE("trap", drop, 0, 0),
    RULE("debugtrap", drop, 0, 0), RULE("ubsantrap", drop, 0, 0), RULE("stacksave", drop, 0, 0),
    RULE("stackrestore", drop, 0, 0), RULE("objectsize", unknown_size, 0, 0),
    RULE("expect", first_argument, 0, 0), RULE("ssa.copy", first_argument, 0, 0),
    RULE("annotation", first_argument, 0, 0), RULE("ptr.annotation", first_argument, 0, 0),
    RULE("launder", first_argument, 0, 0), RULE("strip", first_argument, 0, 0),
    RULE("arithmetic.fence", first_argument, 0, 0), RULE("canonicalize", first_argument, 0, 0),
    RULE("memset", to_loop, 0, 0), RULE("memmove", to_loop, 0, 0),
    RULE("memcpy.inline", to_loop, 0, 0),

    RULE("smin", lower_extreme, LLVMIntSLT, 0), RULE("smax", lower_extreme, LLVMIntSGT, 0),
    RULE("umin", lower_extreme, LLVMIntULT, 0), RULE("umax", lower_extreme, LLVMIntUGT, 0),
    RULE("scmp", lower_three_way, 0, SIGNED), RULE("ucmp", lower_three_way, 0, 0),
    RULE("fshl", lower_funnel_shift, LLVMShl, 0), RULE("fshr", lower_funnel_shift, LLVMLShr, 0),
    RULE("bswap", lower_swap, 8, 0), RULE("bitreverse", lower_swap, 1, 0),
    RULE("abs", lower_abs, 0, 0), RULE("ctpop", lower_popcount, 0, CALLS_BUILTIN),
    RULE("ctlz", lower_leading_zeros, 0, CALLS_BUILTIN),
    RULE("cttz", lower_trailing_zeros, 0, CALLS_BUILTIN),
    RULE("sadd.with.overflow", lower_overflow, LLVMAdd, SIGNED),
    RULE("ssub.with.overflow", lower_overflow, LLVMSub, SIGNED),
    RULE("smul.with.overflow", lower_overflow, LLVMMul, SIGNED),
    RULE("uadd.with.overflow", lower_overflow, LLVMAdd, 0),
    RULE("usub.with.overflow", lower_overflow, LLVMSub, 0),
    RULE("umul.with.overflow", lower_overflow, LLVMMul, 0),
    RULE("sadd.sat", lower_saturating, LLVMAdd, SIGNED), RULE("uadd.sat", lower_saturating, LLVMAdd, 0),
    RULE("ssub.sat", lower_saturating, LLVMSub, SIGNED), RULE("usub.sat", lower_saturating, LLVMSub, 0),
    RULE("sshl.sat", lower_saturating, LLVMShl, SIGNED), RULE("ushl.sat", lower_saturating, LLVMShl, 0),

    BUILTIN("fabs", "fabs"), BUILTIN("sqrt", "sqrt"), BUILTIN("fma", "fma"),
    BUILTIN("floor", "floor"), BUILTIN("ceil", "ceil"), BUILTIN("trunc", "trunc"),
    BUILTIN("rint", "rint"), BUILTIN("nearbyint", "rint"), BUILTIN("roundeven", "rint"),
    BUILTIN("round", "round"), BUILTIN("copysign", "copysign"), BUILTIN("minnum", "fmin"),
    BUILTIN("maxnum", "fmax"), BUILTIN("pow", "pow"), BUILTIN("exp", "exp"), BUILTIN("exp2", "exp2"),
    BUILTIN("exp10", "exp10"), BUILTIN("log", "log"), BUILTIN("log2", "log2"),
    BUILTIN("log10", "log10"), BUILTIN("sin", "sin"), BUILTIN("cos", "cos"), BUILTIN("tan", "tan"),
    BUILTIN("fmuladd", "mad"), RULE("powi", to_pown, 0, CALLS_BUILTIN),
    {"minimum", lower_strict_extreme, LLVMOr, CALLS_BUILTIN, "fmin"},
    {"maximum", lower_strict_extreme, LLVMAnd, CALLS_BUILTIN, "fmax"},

    REDUCE("add", to_operator, LLVMAdd, NULL), REDUCE("mul", to_operator, LLVMMul, NULL),
    REDUCE("and", to_operator, LLVMAnd, NULL), REDUCE("or", to_operator, LLVMOr, NULL),
    REDUCE("xor", to_operator, LLVMXor, NULL), REDUCE("fadd", to_operator, LLVMFAdd, NULL),
    REDUCE("fmul", to_operator, LLVMFMul, NULL), REDUCE("smin", lower_extreme, LLVMIntSLT, NULL),
    REDUCE("smax", lower_extreme, LLVMIntSGT, NULL), REDUCE("umin", lower_extreme, LLVMIntULT, NULL),
    REDUCE("umax", lower_extreme, LLVMIntUGT, NULL), REDUCE("fmin", to_builtin, 0, "fmin"),
    REDUCE("fmax", to_builtin, 0, "fmax"),
    REDUCE("fminimum", lower_strict_extreme, LLVMOr, "fmin"),
    REDUCE("fmaximum", lower_strict_extreme, LLVMAnd, "fmax"),
};
/* clang-format on */

static bool is_named(LLVMValueRef function, const char *name)
{
    const char *rest = clp_after(ir_name(function) + strlen("llvm."), name);
    return rest && (*rest == '.' || !*rest);
}

/* A builtin exists only for OpenCL's vector types, so any other is done a lane at a time. */
static LLVMValueRef lower_by_lane(const intrinsic_call *c, intrinsic_rule *rule)
{
    ir_values lanes = {0};
    for (unsigned lane = 0; lane < ir_lanes(c->type); lane++) {
        intrinsic_call one = *c;
        one.type = ir_scalar(c->type);
        for (unsigned i = 0; i < c->count; i++)
            one.args[i] = ir_lane(c->b, c->args[i], lane);
        ir_push(&lanes, rule(&one));
    }
    LLVMValueRef result = ir_gather(c->b, c->type, lanes.items);
    ir_values_free(&lanes);
    return result;
}

static void lower_call(LLVMValueRef call, const entry *how)
{
    intrinsic_call c = {.b = ir_before(call),
                        .call = call,
                        .mode = how->mode,
                        .is_signed = how->flags & SIGNED,
                        .builtin = how->builtin};
    for (; c.count < CLP_COUNT(c.args) && c.count < LLVMGetNumArgOperands(call); c.count++)
        c.args[c.count] = LLVMGetOperand(call, c.count);
    c.type = c.count ? LLVMTypeOf(c.args[0]) : LLVMTypeOf(call);
    if (how->flags & REDUCES)
        ir_replace(call, reduce(&c, how->rule));
    else if (how->flags & CALLS_BUILTIN && is_odd_vector(c.type))
        ir_replace(call, lower_by_lane(&c, how->rule));
    else
        ir_replace(call, how->rule(&c));
}

/* A fill of a known length with a known byte is a copy from a constant, which the translator makes.
 */
static bool may_stay(LLVMValueRef function, LLVMValueRef call)
{
    if (is_named(function, "fmuladd"))
        return !is_odd_vector(LLVMTypeOf(call));
    return is_named(function, "memset") && !is_named(function, "memset.inline") &&
           LLVMIsAConstantInt(LLVMGetOperand(call, 1)) &&
           LLVMIsAConstantInt(LLVMGetOperand(call, 2)) && !LLVMIsNull(LLVMGetOperand(call, 2)) &&
           seam_constant_bits(LLVMGetOperand(call, 2), 0) <= 1024;
}

/* A debug record of an odd value would bring its type back. */
static bool describes_odd_value(LLVMValueRef call)
{
    LLVMValueRef wrapper = LLVMGetOperand(call, 0);
    if (!LLVMIsAMDNode(wrapper) || LLVMGetMDNodeNumOperands(wrapper) != 1)
        return true;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(wrapper, 0));
    return is_odd_integer(type) || is_odd_vector(type) || is_odd_pointer(type);
}

static bool lower_calls(LLVMValueRef function, clp_buf *error)
{
    const entry *how = NULL;
    for (size_t i = 0; !how && i < CLP_COUNT(TABLE); i++)
        if (is_named(function, TABLE[i].name))
            how = &TABLE[i];
    bool is_debug = is_named(function, "dbg");
    if (!how && !is_debug && !is_named(function, "memcpy") && LLVMGetFirstUse(function))
        return clp_fail(error, "OpenCL has nothing like %s", ir_name(function));
    ir_values calls = ir_calls_of(function);
    for (size_t i = 0; i < calls.count; i++) {
        if (is_debug && describes_odd_value(calls.items[i]))
            ir_replace(calls.items[i], NULL);
        else if (how && !may_stay(function, calls.items[i]))
            lower_call(calls.items[i], how);
    }
    ir_values_free(&calls);
    if (!LLVMGetFirstUse(function))
        LLVMDeleteFunction(function);
    return true;
}

void legalise_library_maths(LLVMModuleRef module)
{
    static const char *const names[] = {"pow",  "powi",  "exp", "exp2", "exp10", "log",
                                        "log2", "log10", "sin", "cos",  "tan"};
    clp_buf ignored = {0}; /* the table has them all */
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        bool is_wanted = false;
        for (size_t i = 0; LLVMGetIntrinsicID(function) && i < CLP_COUNT(names); i++)
            is_wanted |= is_named(function, names[i]);
        if (is_wanted)
            lower_calls(function, &ignored);
    }
}

bool legalise_intrinsics(LLVMModuleRef module, clp_buf *error)
{
    FOR_FUNCTIONS (function, module)
        if (clp_starts_with(ir_name(function), "llvm.masked.")) {
            ir_run_passes(module, "scalarize-masked-mem-intrin");
            break;
        }
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (clp_starts_with(ir_name(function), "llvm.") && !lower_calls(function, error))
            return false;
    }
    return true;
}
