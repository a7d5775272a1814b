/* The life of a veil: veil_operand makes it, veils_lift_harmless may drop it while the optimiser
 * runs, and veils_settle replaces it. To settle a veil, knowledge_of asks whether the driver's
 * optimiser could still make a constant of the value under it. */
#include "optimise/veils.h"

#include "base/map.h"
#include "ir/builtins.h"
#include "link/spec_constants.h"

#define PREFIX "clpipe.veil."

/* The operands of a veil: what it hides, the zero to hide it with, and the harmless range. */
enum { VALUE, ZERO, LOW, HIGH, OPERAND_COUNT };

bool veil_is_function(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) && clp_starts_with(ir_name(function), PREFIX);
}

bool is_veil(LLVMValueRef value)
{
    return LLVMIsACallInst(value) && ir_callee(value) && veil_is_function(ir_callee(value));
}

/* A launch has 1, 2 or 3 dimensions, so (d - 1) * (d - 2) * (d - 3) is zero. PoCL tells LLVM
 * that range of d. With it LLVM could fold a simpler zero, such as d >> 2, but not this product. */
static LLVMValueRef build_hidden_zero(LLVMBuilderRef b, LLVMContextRef context)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(context);
    LLVMValueRef dimensions = builtin_call_pure_mangled(b, "_Z12get_work_dimv", word, NULL, 0);
    LLVMValueRef product = LLVMBuildSub(b, dimensions, ir_int(word, 1), "");
    for (int root = 2; root <= 3; root++) {
        LLVMValueRef factor = LLVMBuildSub(b, dimensions, ir_int(word, root), "");
        product = LLVMBuildMul(b, product, factor, "");
    }
    return product;
}

void veil_operand(LLVMValueRef instruction, unsigned index, veil_range harmless)
{
    LLVMValueRef value = LLVMGetOperand(instruction, index);
    if (LLVMIsAConstant(value))
        return;
    LLVMTypeRef type = LLVMTypeOf(value), scalar = ir_scalar(type);
    bool is_integer = ir_int_bits(type);
    CLP_ASSERT(!is_integer || harmless.low == harmless.high);
    /* The zero is computed at the function's start, where those of all veils can be merged. */
    LLVMValueRef start = ir_first(ir_function_of(instruction));
    while (LLVMIsAAllocaInst(start))
        start = ir_next(start);
    LLVMValueRef args[OPERAND_COUNT] = {
        [VALUE] = value,
        [ZERO] = build_hidden_zero(ir_before(start), LLVMGetTypeContext(type)),
        [LOW] = is_integer ? LLVMConstNull(scalar) : LLVMConstReal(scalar, harmless.low),
        [HIGH] = is_integer ? LLVMConstNull(scalar) : LLVMConstReal(scalar, harmless.high),
    };
    /* Each type has a function of its own, such as clpipe.veil.f32x4. */
    clp_buf name = {0};
    clp_buf_printf(&name, PREFIX "%c%ux%u", is_integer ? 'i' : 'f', ir_scalar_bits(type),
                   ir_is_vector(type) ? ir_lanes(type) : 0);
    LLVMValueRef veil =
        builtin_call_pure_mangled(ir_before(instruction), name.data, type, args, OPERAND_COUNT);
    ir_add_attribute(ir_callee(veil), "speculatable");
    LLVMSetOperand(instruction, index, veil);
    clp_buf_free(&name);
}

static bool hides_always(LLVMValueRef veil)
{
    return LLVMGetOperand(veil, LOW) == LLVMGetOperand(veil, HIGH);
}

/* `scalar`, in each lane if `shape` is a vector. */
static LLVMValueRef spread(LLVMBuilderRef b, LLVMValueRef scalar, LLVMTypeRef shape)
{
    return ir_is_vector(shape) ? ir_splat(b, scalar, ir_lanes(shape)) : scalar;
}

/* Builds the test that the value under a veil is in the harmless range, lane by lane. With constant
 * operands, the builder gives a constant and inserts nothing. */
static LLVMValueRef build_is_harmless(LLVMBuilderRef b, LLVMValueRef veil)
{
    LLVMValueRef value = LLVMGetOperand(veil, VALUE);
    LLVMValueRef low = spread(b, LLVMGetOperand(veil, LOW), LLVMTypeOf(value));
    LLVMValueRef high = spread(b, LLVMGetOperand(veil, HIGH), LLVMTypeOf(value));
    LLVMValueRef is_above = LLVMBuildFCmp(b, LLVMRealOGT, value, low, "");
    LLVMValueRef is_below = LLVMBuildFCmp(b, LLVMRealOLT, value, high, "");
    return LLVMBuildAnd(b, is_above, is_below, "");
}

static bool has_constant_operands(LLVMValueRef veil)
{
    return LLVMIsAConstant(LLVMGetOperand(veil, VALUE)) &&
           LLVMIsAConstant(LLVMGetOperand(veil, LOW)) &&
           LLVMIsAConstant(LLVMGetOperand(veil, HIGH));
}

void veils_lift_harmless(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        if (!is_veil(at) || hides_always(at) || !has_constant_operands(at))
            continue;
        LLVMValueRef is_harmless = build_is_harmless(ir_before(at), at);
        if (is_harmless == LLVMConstAllOnes(LLVMTypeOf(is_harmless)))
            ir_replace(at, LLVMGetOperand(at, VALUE));
    }
}

/* What the driver's optimiser may come to know of a value. */
typedef enum {
    SEEN,     /* a constant that clpipe has seen, or one that a veil lets through as harmless */
    FOLDABLE, /* it may become a constant that clpipe has not seen, or depend on one */
    VARYING,  /* only the running kernel knows it */
} knowledge;

/* A value that is computed in more steps than this is taken to be FOLDABLE, which is safe. */
enum { MOST_DEPTH = 200 };

/* `known` holds the answers so far, for the instructions of one function. */
static knowledge knowledge_of(LLVMValueRef value, clp_map *known, unsigned depth);

/* A kernel's arguments come from the launch. A helper's may be constants once it is inlined. */
static bool is_kernel_argument(LLVMValueRef value)
{
    return LLVMIsAArgument(value) && ir_is_kernel(LLVMGetParamParent(value));
}

/* A load varies if it reads global or local memory, or what a kernel's argument points to. Any
 * other may read a private variable or a table of constants. */
static knowledge of_load(LLVMValueRef load)
{
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    /* These two spaces have the same numbers on every target. */
    if (ir_space(pointer) == IR_GLOBAL || ir_space(pointer) == IR_LOCAL)
        return VARYING;
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsABitCastInst(pointer) ||
           LLVMIsAAddrSpaceCastInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return is_kernel_argument(pointer) ? VARYING : FOLDABLE;
}

/* Whether the result is made of its operands as they are, so that a constant may come through. */
static bool is_choice(LLVMValueRef at)
{
    return LLVMIsAPHINode(at) || LLVMIsASelectInst(at) || LLVMIsAInsertElementInst(at) ||
           LLVMIsAShuffleVectorInst(at);
}

/* Whether the value is a constant other than zero or undef. */
static bool is_telling_constant(LLVMValueRef value)
{
    return LLVMIsAConstant(value) && !LLVMIsNull(value) && !LLVMIsUndef(value);
}

/* A result varies if an operand varies, no operand is FOLDABLE, and no telling constant can come
 * through as the result. The condition of a select is not weighed. */
static knowledge of_operands(LLVMValueRef at, clp_map *known, unsigned depth)
{
    enum { FIRST_SELECTED = 1, INSERTED_LANE = 2 }; /* operands of select and of insertelement */
    unsigned first = LLVMIsASelectInst(at) ? FIRST_SELECTED : 0;
    unsigned count = ir_input_count(at);
    knowledge result = FOLDABLE;
    for (unsigned i = first; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(at, i);
        bool is_lane_number = LLVMIsAInsertElementInst(at) && i == INSERTED_LANE;
        bool is_chosen = is_choice(at) && !is_lane_number;
        knowledge each = knowledge_of(operand, known, depth + 1);
        if (each == FOLDABLE || (is_chosen && is_telling_constant(operand)))
            return FOLDABLE;
        if (each == VARYING)
            result = VARYING;
    }
    return result;
}

static knowledge of_call(LLVMValueRef call, clp_map *known, unsigned depth)
{
    LLVMValueRef callee = ir_callee(call);
    if (is_veil(call)) {
        bool varies = hides_always(call) ||
                      knowledge_of(LLVMGetOperand(call, VALUE), known, depth + 1) == VARYING;
        return varies ? VARYING : SEEN;
    }
    /* The driver may inline a helper, and it gives specialisation constants their values. */
    if (!callee || !LLVMIsDeclaration(callee) || spec_is_function(callee))
        return FOLDABLE;
    clp_span name = builtin_base_name(ir_name(callee));
    if (!LLVMGetNumArgOperands(call) || clp_span_is(name, "get_global_id") ||
        clp_span_starts(name, "read_image"))
        return VARYING;
    return of_operands(call, known, depth);
}

static knowledge knowledge_of(LLVMValueRef value, clp_map *known, unsigned depth)
{
    if (LLVMIsAArgument(value))
        return is_kernel_argument(value) ? VARYING : FOLDABLE;
    if (!LLVMIsAInstruction(value))
        return SEEN;
    size_t earlier;
    if (clp_map_get(known, value, &earlier))
        return (knowledge)earlier;
    if (depth == MOST_DEPTH)
        return FOLDABLE;

    /* A path round a loop leads back to this value, and SEEN adds nothing to the answer. */
    clp_map_put(known, value, SEEN);
    knowledge result;
    if (LLVMIsALoadInst(value))
        result = of_load(value);
    else if (LLVMIsACallInst(value))
        result = of_call(value, known, depth);
    else
        result = of_operands(value, known, depth);
    clp_map_put(known, value, result);
    return result;
}

/* Builds the instructions that take a veil's place. A harmless float goes round the exclusive or,
 * so that the driver can still fold it. */
static LLVMValueRef build_hidden(LLVMValueRef veil)
{
    CLP_ASSERT(is_veil(veil));
    LLVMBuilderRef b = ir_before(veil);
    LLVMValueRef value = LLVMGetOperand(veil, VALUE);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeRef bits = ir_int_like(type, ir_scalar_bits(type));
    LLVMValueRef zero =
        LLVMBuildIntCast2(b, LLVMGetOperand(veil, ZERO), ir_scalar(bits), false, "");
    LLVMValueRef mixed =
        LLVMBuildXor(b, LLVMBuildBitCast(b, value, bits, ""), spread(b, zero, bits), "");
    LLVMValueRef hidden = LLVMBuildBitCast(b, mixed, type, "");
    if (hides_always(veil) || ir_int_bits(type))
        return hidden;
    return LLVMBuildSelect(b, build_is_harmless(b, veil), value, hidden, "");
}

static void settle_function(LLVMValueRef function)
{
    clp_map known = {0};
    ir_values needed = {0}, needless = {0};
    veils_lift_harmless(function);
    FOR_BODY (at, function)
        if (is_veil(at)) {
            bool varies = knowledge_of(LLVMGetOperand(at, VALUE), &known, 0) == VARYING;
            ir_push(varies ? &needless : &needed, at);
        }
    for (size_t i = 0; i < needless.count; i++)
        ir_replace(needless.items[i], LLVMGetOperand(needless.items[i], VALUE));
    for (size_t i = 0; i < needed.count; i++)
        ir_replace(needed.items[i], build_hidden(needed.items[i]));
    if (needed.count || needless.count)
        ir_sweep(function);
    ir_values_free(&needed);
    ir_values_free(&needless);
    clp_map_free(&known);
}

void veils_settle(LLVMModuleRef module)
{
    ir_values declarations = {0};
    FOR_FUNCTIONS (function, module)
        if (veil_is_function(function))
            ir_push(&declarations, function);
    if (!declarations.count)
        return;
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function))
            settle_function(function);
    for (size_t i = 0; i < declarations.count; i++)
        if (!LLVMGetFirstUse(declarations.items[i]))
            LLVMDeleteFunction(declarations.items[i]);
    ir_values_free(&declarations);
}
