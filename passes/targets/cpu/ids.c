/* Finds the values that follow the work-item's id, and mends a driver's fault with them.
 *
 * Intel's CPU runtime 2026 can compute id * 3 as if every vector of work-items were the group's
 * first. It has been seen to do so, from source too, only where a kernel both negates its id, as in
 * n - 1 - id, and multiplies it by a constant that is no power of two. Mirroring an image of three
 * channels is such a kernel, once its mad24 is a plain product. In such a function, the negation
 * gets the id by way of a zero that the driver cannot know:
 *
 *     n - 1 - id   =>   n - 1 - (id ^ -(get_global_size(0) == 0)) */
#include "ir/builtins.h"
#include "targets/cpu/cpu.h"

bool is_id(LLVMValueRef instruction)
{
    clp_span name = builtin_called_by(instruction);
    bool asks_id = clp_span_is(name, "get_global_id") || clp_span_is(name, "get_local_id");
    return asks_id && LLVMIsNull(LLVMGetOperand(instruction, 0));
}

bool is_id_value(const clp_map *found, LLVMValueRef value)
{
    size_t place;
    return clp_map_get(found, value, &place);
}

void find_id_values(LLVMValueRef function, bool (*is_step)(LLVMValueRef), clp_map *found)
{
    ir_values values = {0};
    FOR_BODY (at, function)
        if (is_id(at))
            ir_push(&values, at);
    for (size_t i = 0; i < values.count; i++) {
        if (is_id_value(found, values.items[i]))
            continue;
        clp_map_put(found, values.items[i], i);
        FOR_USES (use, values.items[i])
            if (!is_step || is_step(LLVMGetUser(use)))
                ir_push(&values, LLVMGetUser(use));
    }
    ir_values_free(&values);
}

static bool is_complement(LLVMValueRef at)
{
    return LLVMGetInstructionOpcode(at) == LLVMXor &&
           LLVMGetOperand(at, 1) == ir_int(LLVMTypeOf(at), -1);
}

static bool moves_id(LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMTrunc || is_complement(at) ||
           cut_factor(at);
}

static bool multiplies_id(LLVMValueRef function, const clp_map *ids)
{
    FOR_BODY (at, function) {
        if (LLVMGetInstructionOpcode(at) != LLVMMul || !is_id_value(ids, LLVMGetOperand(at, 0)))
            continue;
        LLVMValueRef factor = LLVMGetOperand(at, 1);
        if (LLVMIsAConstantInt(factor) && !ir_is_power_of_two(factor))
            return true;
    }
    return false;
}

static void hide_if_id(LLVMValueRef at, unsigned index, const clp_map *ids)
{
    if (is_id_value(ids, LLVMGetOperand(at, index)))
        builtin_hide_operand(at, index);
}

void pass_hide_negated_ids(LLVMValueRef function)
{
    enum { COMPLEMENTED = 0, SUBTRACTED = 1 };
    clp_map ids = {0};
    find_id_values(function, moves_id, &ids);
    if (multiplies_id(function, &ids))
        FOR_BODY (at, function) {
            if (ir_int_bits(LLVMTypeOf(at)) <= 1)
                continue;
            if (is_complement(at))
                hide_if_id(at, COMPLEMENTED, &ids);
            else if (LLVMGetInstructionOpcode(at) == LLVMSub)
                hide_if_id(at, SUBTRACTED, &ids);
        }
    clp_map_free(&ids);
}
