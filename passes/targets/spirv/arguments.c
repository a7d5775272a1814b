/* Arguments of builtins that OpenCL C lets vary, and that SPIR-V or its writers do not. */
#include "targets/spirv/spirv.h"

#include <string.h>

/* The strongest of each, which does for whatever the value would have been. */
enum { LOCAL_AND_GLOBAL_FENCE = 3, ORDER_SEQ_CST = 5, SCOPE_ALL_DEVICES = 3 };

static void make_constant(LLVMValueRef call, unsigned index, long long strongest)
{
    if (index < LLVMGetNumArgOperands(call) && !LLVMIsAConstantInt(LLVMGetOperand(call, index)))
        LLVMSetOperand(call, index, ir_int(LLVMTypeOf(LLVMGetOperand(call, index)), strongest));
}

static void fix_ordering(LLVMValueRef call, const char *base, const char *mangled)
{
    unsigned end = LLVMGetNumArgOperands(call);
    bool is_fence = clp_has_word("barrier work_group_barrier sub_group_barrier mem_fence "
                                 "read_mem_fence write_mem_fence atomic_work_item_fence",
                                 base);
    if (!is_fence && !(clp_starts_with(base, "atomic_") && strstr(base, "_explicit")))
        return;
    if (is_fence)
        make_constant(call, 0, LOCAL_AND_GLOBAL_FENCE);
    if (strstr(mangled, "12memory_scope"))
        make_constant(call, --end, SCOPE_ALL_DEVICES);
    if (strstr(mangled, "12memory_order"))
        make_constant(call, --end, ORDER_SEQ_CST);
    if (strstr(base, "compare_exchange"))
        make_constant(call, --end, ORDER_SEQ_CST);
}

/* Past the third dimension, a size is 1 and an id is 0. SPIR-V has vectors of three. */
static void guard_dimension(LLVMValueRef call, long long otherwise)
{
    LLVMValueRef dimension = LLVMGetOperand(call, 0),
                 constant = ir_int(LLVMTypeOf(call), otherwise);
    if (LLVMIsAConstantInt(dimension)) {
        if (seam_constant_bits(dimension, 0) > 2)
            ir_replace(call, constant);
        return;
    }
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef is_real =
        LLVMBuildICmp(b, LLVMIntULT, dimension, ir_int(LLVMTypeOf(dimension), 3), "");
    LLVMValueRef inside = LLVMInstructionClone(call);
    LLVMSetOperand(
        inside, 0,
        LLVMBuildSelect(b, is_real, dimension, LLVMConstNull(LLVMTypeOf(dimension)), ""));
    LLVMInsertIntoBuilder(b, inside);
    ir_replace(call, LLVMBuildSelect(b, is_real, inside, constant, ""));
}

/* SPIR-V compares and exchanges integers only. OpenCL compares the bits, so that does. */
static void exchange_as_integers(LLVMValueRef call)
{
    LLVMTypeRef real = LLVMTypeOf(LLVMGetOperand(call, 2)),
                bits = ir_int_like(real, ir_scalar_bits(real));
    const char *letters = ir_scalar_bits(real) == 64 ? "dm" : "fj";
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef args[BUILTIN_MAX_ARGS] = {0};
    clp_buf name = {0};
    clp_buf_puts(&name, ir_name(ir_callee(call)));
    char *letter = strstr(name.data, "_Atomic");
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++) {
        args[i] = LLVMGetOperand(call, i);
        if (i < 3 && letter && (letter = strchr(letter, letters[0])))
            *letter = letters[1];
    }
    args[0] = ir_address(b, args[0], 0, bits);
    args[1] = ir_address(b, args[1], 0, bits);
    args[2] = LLVMBuildBitCast(b, args[2], bits, "");
    ir_replace(call, builtin_call_mangled(b, name.data, LLVMTypeOf(call), args, count));
    clp_buf_free(&name);
}

static void fix_call(LLVMValueRef call, const char *base)
{
    const char *mangled = ir_name(ir_callee(call));
    if (clp_has_word("get_global_id get_local_id get_group_id get_global_offset", base))
        guard_dimension(call, 0);
    else if (clp_has_word("get_global_size get_local_size get_num_groups get_enqueued_local_size",
                          base))
        guard_dimension(call, 1);
    else
        fix_ordering(call, base, mangled);
    unsigned count = LLVMGetNumArgOperands(call);
    if (clp_starts_with(base, "atomic_compare_exchange") && count >= 3 &&
        count <= BUILTIN_MAX_ARGS && (strstr(mangled, "_Atomicf") || strstr(mangled, "_Atomicd")))
        exchange_as_integers(call);
}

void spirv_fix_arguments(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        clp_buf name = {0};
        clp_buf_add(&name, builtin_base_name(ir_name(function)).data,
                    builtin_base_name(ir_name(function)).size);
        ir_values calls = LLVMIsDeclaration(function) && LLVMCountParams(function)
                              ? ir_calls_of(function)
                              : (ir_values){0};
        for (size_t i = 0; i < calls.count; i++)
            fix_call(calls.items[i], name.data);
        ir_values_free(&calls);
        clp_buf_free(&name);
    }
}
