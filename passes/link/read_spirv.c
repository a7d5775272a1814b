/* SPIR-V back to IR: the translator, and what it would lose. */
#include "ir/builtins.h"
#include "link/link.h"
#include "seam/spirv.h"
#include "spirv/words.h"

#include <stdlib.h>
#include <string.h>

/* OpenCL C's numbers. */
enum { ORDER_RELAXED = 0, SCOPE_WORK_GROUP = 1, SCOPE_DEVICE = 2 };

enum {
    ORDER_BITS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
                 SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask
};

typedef struct {
    uint32_t *values, bound; /* of the constants by id, plus one */
    bool has_generic, is_opencl1;
} module_facts;

/* All ones for what is no constant. */
static uint32_t value_at(const module_facts *facts, clp_spirv_op op, size_t index)
{
    uint32_t id = clp_spirv_word(op, index);
    return (id < facts->bound ? facts->values[id] : 0) - 1;
}

/* Whether a builtin of OpenCL C 1.2 says all that the instruction does. */
static bool fits_opencl1(const module_facts *facts, clp_spirv_op op)
{
    if (op.opcode == SpvOpCapability)
        return clp_spirv_word(op, 1) != SpvCapabilityDeviceEnqueue &&
               clp_spirv_word(op, 1) != SpvCapabilityPipes;
    if (op.opcode == SpvOpControlBarrier)
        return value_at(facts, op, 1) == SpvScopeWorkgroup &&
               value_at(facts, op, 2) == SpvScopeWorkgroup &&
               !(value_at(facts, op, 3) & SpvMemorySemanticsImageMemoryMask);
    if (op.opcode == SpvOpMemoryBarrier)
        return value_at(facts, op, 1) == SpvScopeWorkgroup &&
               !(value_at(facts, op, 2) & SpvMemorySemanticsImageMemoryMask);
    if (op.opcode == SpvOpAtomicLoad || op.opcode == SpvOpAtomicStore ||
        op.opcode == SpvOpAtomicFlagTestAndSet || op.opcode == SpvOpAtomicFlagClear)
        return facts->is_opencl1;
    if (op.opcode < SpvOpAtomicExchange || op.opcode > SpvOpAtomicXor || facts->is_opencl1)
        return true; /* writers differ in the scope and order that they give 1.2's atomics */
    return !facts->has_generic && value_at(facts, op, 4) != SpvScopeCrossDevice &&
           !(value_at(facts, op, 5) & ORDER_BITS);
}

/* The translator names all barriers and atomics as in 1.2, without their scopes and orders, or all
 * as in 2.0, which fewer drivers have. */
static bool needs_opencl2(clp_span words)
{
    module_facts facts = {.bound = words_bound(words)};
    facts.bound = facts.bound < words.size ? facts.bound : (uint32_t)words.size;
    facts.values = clp_zalloc(facts.bound, sizeof(uint32_t));
    bool needs = false;
    FOR_WORDS (op, words) {
        if (op.opcode == SpvOpCapability)
            facts.has_generic |= clp_spirv_word(op, 1) == SpvCapabilityGenericPointer;
        else if (op.opcode == SpvOpSource)
            facts.is_opencl1 = clp_spirv_word(op, 1) == SpvSourceLanguageOpenCL_C &&
                               clp_spirv_word(op, 2) < 200000 && !facts.has_generic;
        else if ((op.opcode == SpvOpConstant || op.opcode == SpvOpConstantNull) &&
                 clp_spirv_word(op, 2) < facts.bound)
            facts.values[clp_spirv_word(op, 2)] = clp_spirv_word(op, 3) + 1;
        needs |= !fits_opencl1(&facts, op);
    }
    free(facts.values);
    return needs;
}

/* Only a program that enqueues kernels has the functions that keeps_handle_types would garble. */
static bool wants_handle_types(clp_span words)
{
    FOR_WORDS (op, words) {
        if (op.opcode == SpvOpCapability && clp_spirv_word(op, 1) == SpvCapabilityDeviceEnqueue)
            return false;
        if (op.opcode == SpvOpTypeImage || op.opcode == SpvOpTypeSampler ||
            (op.opcode >= SpvOpTypeEvent && op.opcode <= SpvOpTypePipe))
            return true;
    }
    return false;
}

static bool is_number(LLVMValueRef call, unsigned index, unsigned number)
{
    LLVMValueRef arg = LLVMGetOperand(call, index);
    return LLVMIsAConstantInt(arg) && seam_constant_bits(arg, 0) == number;
}

/* Among 2.0's names, 1.2's barrier gets its own back. Its atomics hold for the whole device, though
 * the translator writes them with the scope of a work-group. */
static void restore_opencl1_call(LLVMValueRef call)
{
    LLVMValueRef function = ir_callee(call);
    clp_span name = builtin_base_name(ir_name(function));
    unsigned count = LLVMGetNumArgOperands(call);
    if (count < 2 || !is_number(call, count - 1, SCOPE_WORK_GROUP) ||
        !strstr(ir_name(function), "12memory_scope"))
        return;
    LLVMValueRef first = LLVMGetOperand(call, 0);
    if (clp_span_is(name, "work_group_barrier")) {
        LLVMValueRef barrier =
            builtin_call_mangled(ir_before(call), "_Z7barrierj", LLVMTypeOf(call), &first, 1);
        seam_copy_function_attributes(ir_callee(barrier), function);
        ir_replace(call, NULL);
    } else if (clp_span_starts(name, "atomic_") && ir_is_pointer(LLVMTypeOf(first)) &&
               is_number(call, count - 2, ORDER_RELAXED)) {
        LLVMSetOperand(call, count - 1, ir_i32(LLVMGetTypeContext(LLVMTypeOf(call)), SCOPE_DEVICE));
    }
}

static void restore_opencl1_calls(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        ir_values calls = LLVMIsDeclaration(function) && builtin_is_known(ir_name(function))
                              ? ir_calls_of(function)
                              : (ir_values){0};
        for (size_t i = 0; i < calls.count; i++)
            restore_opencl1_call(calls.items[i]);
        ir_values_free(&calls);
    }
}

LLVMModuleRef link_read_spirv(LLVMContextRef context, clp_span words, clp_list *options,
                              clp_buf *error)
{
    /* After a link, these would speak for the other inputs too. */
    static const char *const own_nodes[] = {"spirv.Source", "spirv.Generator", "spirv.MemoryModel",
                                            "opencl.enable.FP_CONTRACT"};
    seam_spirv_reading how = {.opencl2 = needs_opencl2(words),
                              .keeps_handle_types = wants_handle_types(words)};
    LLVMModuleRef module = seam_read_spirv(context, words.data, words.size, how, ir_writer(error));
    if (!module)
        return NULL;
    for (size_t i = 0; i < CLP_COUNT(own_nodes); i++)
        seam_erase_named_metadata(module, own_nodes[i]);
    if (how.opencl2)
        restore_opencl1_calls(module);
    link_read_notes(words, module, options);
    return module;
}
