/* Rewrites the arguments of builtins that OpenCL C lets vary, and that SPIR-V or its writers do
 * not: the flags, order and scope of a fence or an atomic, the dimension of a work-item function,
 * and the floats of a compare-and-exchange.
 *
 *     before:  barrier(flags)                  get_local_size(d)
 *     after:   barrier(LOCAL | GLOBAL)         d < 3 ? get_local_size(d < 3 ? d : 0) : 1
 */
#include "targets/spirv/spirv.h"

#include <string.h>

/* The strongest flags, order and scope. Each is right whatever the value would have been. */
enum { LOCAL_AND_GLOBAL_FENCE = 3, ORDER_SEQ_CST = 5, SCOPE_ALL_DEVICES = 3 };

static void make_constant(LLVMValueRef call, unsigned index, long long strongest)
{
    if (index < LLVMGetNumArgOperands(call) && !LLVMIsAConstantInt(LLVMGetOperand(call, index)))
        LLVMSetOperand(call, index, ir_int(LLVMTypeOf(LLVMGetOperand(call, index)), strongest));
}

static void fix_ordering(LLVMValueRef call, const char *base, const char *mangled)
{
    unsigned end = LLVMGetNumArgOperands(call); /* of the arguments that are not yet handled */
    bool is_fence = clp_has_word("barrier work_group_barrier sub_group_barrier mem_fence "
                                 "read_mem_fence write_mem_fence atomic_work_item_fence",
                                 base);
    if (!is_fence && !(clp_starts_with(base, "atomic_") && strstr(base, "_explicit")))
        return;
    if (is_fence)
        make_constant(call, 0, LOCAL_AND_GLOBAL_FENCE);
    /* From the last argument back: a scope, an order, and a compare-and-exchange's other order. */
    if (strstr(mangled, "12memory_scope")) {
        end--;
        make_constant(call, end, SCOPE_ALL_DEVICES);
    }
    if (strstr(mangled, "12memory_order")) {
        end--;
        make_constant(call, end, ORDER_SEQ_CST);
    }
    if (strstr(base, "compare_exchange"))
        make_constant(call, end - 1, ORDER_SEQ_CST);
}

/* Past the third dimension, OpenCL says that a size is 1 and an id is 0, which is `otherwise`.
 * SPIR-V reads them from vectors of three. This function may delete the call. */
static void guard_dimension(LLVMValueRef call, long long otherwise)
{
    enum { DIMENSIONS = 3 };
    LLVMValueRef dimension = LLVMGetOperand(call, 0);
    LLVMValueRef constant = ir_int(LLVMTypeOf(call), otherwise);
    if (LLVMIsAConstantInt(dimension)) {
        if (seam_constant_bits(dimension, 0) >= DIMENSIONS)
            ir_replace(call, constant);
        return;
    }
    LLVMBuilderRef b = ir_before(call);
    LLVMTypeRef type = LLVMTypeOf(dimension);
    LLVMValueRef exists = LLVMBuildICmp(b, LLVMIntULT, dimension, ir_int(type, DIMENSIONS), "");
    LLVMValueRef safe_call = LLVMInstructionClone(call);
    LLVMSetOperand(safe_call, 0, LLVMBuildSelect(b, exists, dimension, LLVMConstNull(type), ""));
    LLVMInsertIntoBuilder(b, safe_call);
    ir_replace(call, LLVMBuildSelect(b, exists, safe_call, constant, ""));
}

/* The first arguments of atomic_compare_exchange_*. Each is or points to the exchanged type. */
enum { OBJECT, EXPECTED, DESIRED, TYPED_ARGUMENTS };

/* In the mangled name of a compare-and-exchange, turns double (d) into ulong (m), or else float (f)
 * into uint (j). */
static void mangle_as_integers(char *name, bool is_double)
{
    char real = is_double ? 'd' : 'f';
    char integer = is_double ? 'm' : 'j';
    char *letter = strstr(name, "_Atomic");
    for (unsigned i = 0; letter && i < TYPED_ARGUMENTS; i++) {
        letter = strchr(letter, real);
        if (letter)
            *letter = integer;
    }
}

/* SPIR-V compares and exchanges integers only. OpenCL compares the bits of floats, so integers give
 * the same result. */
static void exchange_as_integers(LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    CLP_ASSERT(count >= TYPED_ARGUMENTS && count <= BUILTIN_MAX_ARGS);
    LLVMTypeRef real = LLVMTypeOf(LLVMGetOperand(call, DESIRED));
    LLVMTypeRef bits = ir_int_like(real, ir_scalar_bits(real));
    clp_buf name = {0};
    clp_buf_puts(&name, ir_name(ir_callee(call)));
    mangle_as_integers(name.data, ir_scalar_bits(real) == 64);

    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef args[BUILTIN_MAX_ARGS] = {0};
    for (unsigned i = 0; i < count; i++)
        args[i] = LLVMGetOperand(call, i);
    args[OBJECT] = ir_address(b, args[OBJECT], 0, bits);
    args[EXPECTED] = ir_address(b, args[EXPECTED], 0, bits);
    args[DESIRED] = LLVMBuildBitCast(b, args[DESIRED], bits, "");
    ir_replace(call, builtin_call_mangled(b, name.data, LLVMTypeOf(call), args, count));
    clp_buf_free(&name);
}

static bool exchanges_reals(LLVMValueRef call, const char *base, const char *mangled)
{
    unsigned count = LLVMGetNumArgOperands(call);
    return clp_starts_with(base, "atomic_compare_exchange") && count >= TYPED_ARGUMENTS &&
           count <= BUILTIN_MAX_ARGS &&
           (strstr(mangled, "_Atomicf") || strstr(mangled, "_Atomicd"));
}

/* This function may delete the call. */
static void fix_call(LLVMValueRef call, const char *base)
{
    const char *mangled = ir_name(ir_callee(call));
    if (clp_has_word("get_global_id get_local_id get_group_id get_global_offset", base)) {
        guard_dimension(call, 0);
    } else if (clp_has_word("get_global_size get_local_size get_num_groups get_enqueued_local_size",
                            base)) {
        guard_dimension(call, 1);
    } else {
        fix_ordering(call, base, mangled);
        if (exchanges_reals(call, base, mangled))
            exchange_as_integers(call);
    }
}

void spirv_fix_arguments(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        if (!LLVMIsDeclaration(function) || !LLVMCountParams(function))
            continue;
        clp_span base = builtin_base_name(ir_name(function));
        clp_buf name = {0};
        clp_buf_add(&name, base.data, base.size);
        ir_values calls = ir_calls_of(function);
        for (size_t i = 0; i < calls.count; i++)
            fix_call(calls.items[i], name.data);
        ir_values_free(&calls);
        clp_buf_free(&name);
    }
}
