/* Defines OpenCL C 2.0's atomics. Each becomes a relaxed access between two fences, since that is
 * the one way to order memory that every GPU from sm_50 on has:
 *
 *     atomic_load_explicit(p, order, scope)
 *         ->  __fence_before(scope, order); x = *p; __fence_after(scope, order, order);
 *
 * The fences are in device/memory.cl, and do nothing where the order does not need them. */
#include "targets/nvptx/bodies.h"

#include <string.h>

/* OpenCL C's memory_order_seq_cst and memory_scope_device, which hold where a call names none. */
enum { DEFAULT_ORDER = 5, DEFAULT_SCOPE = 2 };

typedef enum { INIT, LOAD, STORE, MODIFY, COMPARE, TEST_AND_SET, CLEAR } action;

typedef struct {
    const char *name;
    action action;
    unsigned operands; /* how many parameters come before the order, the object included */
    LLVMAtomicRMWBinOp if_signed, if_unsigned; /* for MODIFY */
} atomic;

#define OP(name) LLVMAtomicRMWBinOp##name
static const atomic ATOMICS[] = {
    {"atomic_init", INIT, .operands = 2},
    {"atomic_load", LOAD, .operands = 1},
    {"atomic_store", STORE, .operands = 2},
    {"atomic_exchange", MODIFY, 2, OP(Xchg), OP(Xchg)},
    {"atomic_fetch_add", MODIFY, 2, OP(Add), OP(Add)},
    {"atomic_fetch_sub", MODIFY, 2, OP(Sub), OP(Sub)},
    {"atomic_fetch_and", MODIFY, 2, OP(And), OP(And)},
    {"atomic_fetch_or", MODIFY, 2, OP(Or), OP(Or)},
    {"atomic_fetch_xor", MODIFY, 2, OP(Xor), OP(Xor)},
    {"atomic_fetch_min", MODIFY, 2, OP(Min), OP(UMin)},
    {"atomic_fetch_max", MODIFY, 2, OP(Max), OP(UMax)},
    {"atomic_compare_exchange_strong", COMPARE, .operands = 3},
    {"atomic_compare_exchange_weak", COMPARE, .operands = 3},
    {"atomic_flag_test_and_set", TEST_AND_SET, .operands = 1},
    {"atomic_flag_clear", CLEAR, .operands = 1},
};

static LLVMValueRef as_integer(LLVMBuilderRef b, LLVMValueRef x)
{
    return LLVMBuildBitCast(b, x, ir_int_like(LLVMTypeOf(x), ir_scalar_bits(LLVMTypeOf(x))), "");
}

/* Makes the access volatile, which in PTX means a relaxed access for the whole system. */
static LLVMValueRef relaxed(LLVMValueRef access)
{
    LLVMSetVolatile(access, true);
    return access;
}

static LLVMValueRef modify(LLVMBuilderRef b, LLVMAtomicRMWBinOp op, LLVMValueRef object,
                           LLVMValueRef x)
{
    return relaxed(
        LLVMBuildAtomicRMW(b, op, object, as_integer(b, x), LLVMAtomicOrderingMonotonic, false));
}

/* Builds a compare-and-exchange, and returns whether it swapped. It branches, since only a failure
 * may write to `expected`, which other work-items may be reading. */
static LLVMValueRef compare(LLVMBuilderRef b, LLVMValueRef object, LLVMValueRef expected,
                            LLVMValueRef desired)
{
    enum { OLD_VALUE, IS_SWAPPED }; /* the members of a cmpxchg's result */
    LLVMValueRef function = ir_function_at(b);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(object));
    LLVMBasicBlockRef failed = LLVMAppendBasicBlockInContext(context, function, "");
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(context, function, "");
    desired = as_integer(b, desired);
    LLVMValueRef wanted = LLVMBuildLoad2(b, LLVMTypeOf(desired), expected, "");
    LLVMValueRef pair =
        relaxed(LLVMBuildAtomicCmpXchg(b, object, wanted, desired, LLVMAtomicOrderingMonotonic,
                                       LLVMAtomicOrderingMonotonic, false));
    LLVMValueRef is_swapped = LLVMBuildExtractValue(b, pair, IS_SWAPPED, "");
    LLVMBuildCondBr(b, is_swapped, done, failed);
    LLVMPositionBuilderAtEnd(b, failed);
    LLVMBuildStore(b, LLVMBuildExtractValue(b, pair, OLD_VALUE, ""), expected);
    LLVMBuildBr(b, done);
    LLVMPositionBuilderAtEnd(b, done);
    return is_swapped;
}

/* `type` is the builtin's result, and `args` are its parameters. */
static LLVMValueRef build_access(LLVMBuilderRef b, const atomic *row, bool is_signed,
                                 LLVMTypeRef type, const LLVMValueRef *args)
{
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMValueRef object = args[0];
    switch (row->action) {
    case LOAD:
        return relaxed(LLVMBuildLoad2(b, type, object, ""));
    case MODIFY: {
        LLVMAtomicRMWBinOp op = is_signed ? row->if_signed : row->if_unsigned;
        return LLVMBuildBitCast(b, modify(b, op, object, args[1]), type, "");
    }
    case COMPARE:
        return compare(b, object, args[1], args[2]);
    case TEST_AND_SET:
        return LLVMBuildIsNotNull(b, modify(b, OP(Xchg), object, ir_i32(context, 1)), "");
    case CLEAR:
        return relaxed(LLVMBuildStore(b, ir_i32(context, 0), object));
    default:
        CLP_ASSERT(row->action == INIT || row->action == STORE);
        return relaxed(LLVMBuildStore(b, args[1], object));
    }
}

/* The parameters of __fence_after. __fence_before takes the first two. */
enum { SCOPE, ORDER, ORDER_OF_FAILURE, FENCE_PARAMS };

/* After its operands, an _explicit builtin has an order, then for a comparison the order of a
 * failure, and then perhaps a scope. */
static void find_fence_args(LLVMValueRef builtin, const atomic *row,
                            LLVMValueRef fence[FENCE_PARAMS])
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(builtin));
    unsigned count = LLVMCountParams(builtin);
    unsigned first_order = row->operands;
    unsigned last_order = row->action == COMPARE ? first_order + 1 : first_order;
    unsigned scope = last_order + 1;
    fence[SCOPE] = ir_i32(context, DEFAULT_SCOPE);
    fence[ORDER] = ir_i32(context, DEFAULT_ORDER);
    fence[ORDER_OF_FAILURE] = fence[ORDER];
    if (last_order < count) {
        fence[ORDER] = LLVMGetParam(builtin, first_order);
        fence[ORDER_OF_FAILURE] = LLVMGetParam(builtin, last_order);
    }
    if (scope < count)
        fence[SCOPE] = LLVMGetParam(builtin, scope);
}

static void define_atomic(LLVMValueRef builtin, const atomic *row, bool is_signed)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS], fence[FENCE_PARAMS];
    LLVMBuilderRef b = body_start(builtin, args);
    LLVMTypeRef type = body_result_type(builtin);
    LLVMTypeRef none = LLVMVoidTypeInContext(LLVMGetTypeContext(type));
    find_fence_args(builtin, row, fence);
    if (row->action != INIT)
        builtin_call_mangled(b, "__fence_before", none, fence, ORDER + 1);
    LLVMValueRef result = build_access(b, row, is_signed, type, args);
    /* A builtin with no result reads nothing, and so has nothing to acquire. */
    if (type != none)
        builtin_call_mangled(b, "__fence_after", none, fence, FENCE_PARAMS);
    body_return(b, builtin, result);
}

/* The row for a name with or without _explicit, or NULL. */
static const atomic *find_atomic(const char *name)
{
    for (size_t i = 0; i < CLP_COUNT(ATOMICS); i++) {
        const char *rest = clp_after(name, ATOMICS[i].name);
        if (rest && (*rest == '\0' || clp_equal(rest, "_explicit")))
            return &ATOMICS[i];
    }
    return NULL;
}

static void define(LLVMValueRef builtin, const char *name)
{
    /* In the mangled name, the letter for the object's type follows this qualifier. */
    static const char qualifier[] = "U7_Atomic";
    const char *found = strstr(ir_name(builtin), qualifier);
    if (!found)
        return;
    char type = found[strlen(qualifier)];
    const atomic *row = find_atomic(name);
    if (!row || type == '\0')
        return;
    /* Arithmetic on floats, and anything on halves, is cl_ext_float_atomics, and gets no body. */
    bool is_integer = strchr("ijlm", type) != NULL;
    bool is_real = strchr("fd", type) != NULL;
    bool is_signed = strchr("il", type) != NULL;
    if (is_integer || (is_real && !clp_starts_with(name, "atomic_fetch_")))
        define_atomic(builtin, row, is_signed);
}

void nvptx_define_atomics(LLVMModuleRef module)
{
    body_each_missing(module, define);
}
