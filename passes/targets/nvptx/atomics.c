/* OpenCL C 2.0's atomics. Each is a relaxed access between two fences of device/memory.cl, which is
 * the one way that every GPU from sm_50 on has. */
#include "targets/nvptx/bodies.h"

#include <string.h>

/* The values of OpenCL C's memory_order and memory_scope. */
enum { SEQUENTIAL = 5, DEVICE = 2 };

typedef enum { INIT, LOAD, STORE, MODIFY, COMPARE, TEST_AND_SET, CLEAR } action;

typedef struct {
    const char *name;
    action action;
    unsigned operands; /* before the orders, with the object */
    LLVMAtomicRMWBinOp if_signed, if_unsigned;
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

/* PTX's volatile is a relaxed access for the whole system. */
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

/* Only a failure may write to `expected`, which others may be reading. */
static LLVMValueRef compare(LLVMBuilderRef b, LLVMValueRef object, LLVMValueRef expected,
                            LLVMValueRef desired)
{
    LLVMValueRef function = ir_function_at(b);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(object));
    LLVMBasicBlockRef failed = LLVMAppendBasicBlockInContext(context, function, "");
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(context, function, "");
    desired = as_integer(b, desired);
    LLVMValueRef wanted = LLVMBuildLoad2(b, LLVMTypeOf(desired), expected, "");
    LLVMValueRef pair =
        relaxed(LLVMBuildAtomicCmpXchg(b, object, wanted, desired, LLVMAtomicOrderingMonotonic,
                                       LLVMAtomicOrderingMonotonic, false));
    LLVMValueRef is_swapped = LLVMBuildExtractValue(b, pair, 1, "");
    LLVMBuildCondBr(b, is_swapped, done, failed);
    LLVMPositionBuilderAtEnd(b, failed);
    LLVMBuildStore(b, LLVMBuildExtractValue(b, pair, 0, ""), expected);
    LLVMBuildBr(b, done);
    LLVMPositionBuilderAtEnd(b, done);
    return is_swapped;
}

static LLVMValueRef build_access(LLVMBuilderRef b, const atomic *a, bool is_signed,
                                 LLVMTypeRef type, const LLVMValueRef *args)
{
    LLVMContextRef context = LLVMGetTypeContext(type);
    switch (a->action) {
    case LOAD:
        return relaxed(LLVMBuildLoad2(b, type, args[0], ""));
    case MODIFY:
        return LLVMBuildBitCast(
            b, modify(b, is_signed ? a->if_signed : a->if_unsigned, args[0], args[1]), type, "");
    case COMPARE:
        return compare(b, args[0], args[1], args[2]);
    case TEST_AND_SET:
        return LLVMBuildIsNotNull(b, modify(b, OP(Xchg), args[0], ir_i32(context, 1)), "");
    case CLEAR:
        return relaxed(LLVMBuildStore(b, ir_i32(context, 0), args[0]));
    default:
        return relaxed(LLVMBuildStore(b, args[1], args[0]));
    }
}

static void define_atomic(LLVMValueRef builtin, const atomic *a, bool is_signed)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, args);
    LLVMTypeRef type = body_result_type(builtin);
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMTypeRef none = LLVMVoidTypeInContext(context);
    unsigned count = LLVMCountParams(builtin), last_order = a->operands + (a->action == COMPARE);
    LLVMValueRef sequential = ir_i32(context, SEQUENTIAL);
    /* The scope, the order, and the order of a comparison that fails. */
    LLVMValueRef fence[] = {count > last_order + 1 ? args[last_order + 1] : ir_i32(context, DEVICE),
                            count > last_order ? args[a->operands] : sequential,
                            count > last_order ? args[last_order] : sequential};
    if (a->action != INIT)
        builtin_call_mangled(b, "__fence_before", none, fence, 2);
    LLVMValueRef result = build_access(b, a, is_signed, type, args);
    if (LLVMGetTypeKind(type) != LLVMVoidTypeKind)
        builtin_call_mangled(b, "__fence_after", none, fence, 3);
    body_return(b, builtin, result);
}

static void define(LLVMValueRef builtin, const char *name)
{
    const char *marker = strstr(ir_name(builtin), "U7_Atomic");
    const char *type = marker ? marker + strlen("U7_Atomic") : "";
    for (const atomic *a = ATOMICS; *type && a < ATOMICS + CLP_COUNT(ATOMICS); a++) {
        const char *rest = clp_after(name, a->name);
        /* Arithmetic on floats, and halves, are cl_ext_float_atomics. */
        const char *types = clp_starts_with(name, "atomic_fetch_") ? "ijlm" : "ijlmfd";
        if (rest && (!*rest || clp_equal(rest, "_explicit")) && strchr(types, *type))
            define_atomic(builtin, a, strchr("il", *type));
    }
}

void nvptx_define_atomics(LLVMModuleRef module)
{
    body_each_missing(module, define);
}
