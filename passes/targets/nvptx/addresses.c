/* An index is usually an int, and an address has 64 bits. LLVM sees that two addresses are a simple
 * step apart only if it can prove that no sum in their indexes wraps, and its own rearranging of
 * sums loses that proof. Each address is then computed from scratch. This pass computes an address
 * from an earlier one instead. A constant step is free, and another takes one instruction:
 *
 *     p[i * n + k], p[i * n + k + 1], p[(i + 1) * n + k]   =>   q = &p[i * n + k]; q[0], q[1], q[n]
 *
 * In a loop with a late count, the earlier address may be that of the same access in the last
 * round.
 *
 * The step is the difference of the indexes in 32 bits. That is the true one in these cases:
 *
 * - In local memory always, since its addresses have only 32 bits on the GPU.
 * - From the start of a buffer, if the earlier access has run too. Both indexes are then in the
 *   buffer, so neither is negative, and their difference fits an int.
 * - From any other pointer, if the earlier access has run and the step is a small constant. An
 *   index that wraps in such a step leaps by 2^32 elements, out of its buffer. */
#include "base/map.h"
#include "ir/metadata.h"
#include "seam/flow.h"
#include "seam/indexes.h"
#include "targets/nvptx/speed.h"

#include <stdlib.h>

/* How many anchors in the same array are tried for an access, which bounds the time. */
enum { MOST_TRIED = 16 };
/* The longest constant step, in bytes. An instruction holds an offset of 24 bits. */
enum { MOST_OFFSET = 1 << 22 };
/* The most operations and operands of a step that is no constant. */
enum { MOST_STEP_SIZE = 12 };
/* How deep the operations of an address may be that are moved to an earlier block. */
enum { MOST_DEPTH = 8 };
/* How many addresses a loop carries from round to round at most. Each holds two registers. */
enum { MOST_CARRIED = 6 };

/* A load or a store. It is an *anchor* unless its address is a constant step from another's. */
typedef struct {
    LLVMValueRef at;
    seam_indexed parts; /* of its address */
    size_t previous;    /* the number of the last anchor in the same array, from 1, or else 0 */
} access;

typedef struct {
    seam_loop_tree *tree;
    seam_flow *flow;
    access *anchors;
    size_t count, capacity;
    clp_map last; /* for each array, the number of its last anchor */
} stepper;

static LLVMValueRef address_of(const access *a)
{
    return ir_accessed_address(a->at);
}

static bool is_local(const access *a)
{
    return ir_space(address_of(a)) == IR_LOCAL;
}

/* False for an instruction that is no access, or whose address has another shape. */
static bool read_access(const stepper *s, LLVMValueRef at, access *a)
{
    if (!ir_accessed_address(at))
        return false;
    *a = (access){.at = at};
    if (is_local(a))
        return seam_index_in_bytes(s->tree, address_of(a), &a->parts);
    bool may_be_private = ir_space(address_of(a)) == IR_PRIVATE;
    return !may_be_private && seam_index_in_elements(s->tree, address_of(a), &a->parts);
}

/* Whether the value is known at `place`, or could be computed there. */
static bool can_precede(const stepper *s, LLVMValueRef value, LLVMValueRef place, unsigned depth)
{
    if (seam_flow_dominates(s->flow, value, place))
        return true;
    if (depth == 0 || LLVMIsAPHINode(value) || !seam_may_run_early(value))
        return false;
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        if (!can_precede(s, LLVMGetOperand(value, i), place, depth - 1))
            return false;
    return true;
}

static void make_precede(const stepper *s, LLVMValueRef value, LLVMValueRef place)
{
    if (seam_flow_dominates(s->flow, value, place))
        return;
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        make_precede(s, LLVMGetOperand(value, i), place);
    seam_move_before(value, place);
    seam_drop_poison_flags(value);
}

/* Moves the anchor's address out of its branch, to where `a` can use it, if that is possible. */
static bool share_address(const stepper *s, const access *anchor, const access *a)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(anchor->at);
    while (!seam_flow_dominates(s->flow, LLVMGetBasicBlockTerminator(block), a->at))
        block = seam_flow_dominator(s->flow, block);
    LLVMValueRef place = LLVMGetBasicBlockTerminator(block);
    if (!can_precede(s, address_of(anchor), place, MOST_DEPTH))
        return false;
    make_precede(s, address_of(anchor), place);
    return true;
}

static const seam_loop *loop_of(const stepper *s, const access *a)
{
    return seam_flow_loop(s->flow, LLVMGetInstructionParent(a->at));
}

/* The step from an anchor's index to that of `a`, or NULL. No address leaves its loop. */
static const seam_term *step_between(const stepper *s, const access *anchor, const access *a)
{
    const seam_loop *loop = loop_of(s, anchor);
    bool leaves_loop = loop && !seam_loop_contains(loop, LLVMGetInstructionParent(a->at));
    if (leaves_loop || anchor->parts.scale != a->parts.scale)
        return NULL;
    return seam_term_minus(s->tree, a->parts.index, anchor->parts.index);
}

static bool is_start_of_buffer(LLVMValueRef array)
{
    return LLVMIsAArgument(array) && ir_is_kernel(LLVMGetParamParent(array));
}

/* The back end loads through a faster cache from a buffer that nothing writes. It follows an
 * address back to its buffer only for a few steps, so this tells it. */
static void mark_if_invariant(const access *a)
{
    LLVMValueRef array = a->parts.array;
    if (!LLVMIsALoadInst(a->at) || LLVMGetVolatile(a->at) || !is_start_of_buffer(array))
        return;
    LLVMValueRef kernel = LLVMGetParamParent(array);
    unsigned index = 0;
    while (LLVMGetParam(kernel, index) != array)
        index++;
    LLVMContextRef context = ir_context_of(array);
    if (ir_space(array) == IR_GLOBAL && ir_param_attribute(kernel, index, "noalias") &&
        ir_param_attribute(kernel, index, "readonly"))
        LLVMSetMetadata(a->at, md_kind(context, "invariant.load"), md_node(context, NULL, 0));
}

static void set_address(const access *a, LLVMValueRef pointer, long long offset)
{
    LLVMContextRef context = ir_context_of(pointer);
    LLVMValueRef bytes = ir_int(LLVMInt64TypeInContext(context), offset);
    if (offset)
        pointer =
            LLVMBuildGEP2(ir_before(a->at), LLVMInt8TypeInContext(context), pointer, &bytes, 1, "");
    LLVMSetOperand(a->at, ir_address_operand(a->at), pointer);
    mark_if_invariant(a);
}

/* Builds, before `place`, the address that is `count` of the access's elements after `pointer`. */
static LLVMValueRef build_step(const access *a, LLVMValueRef pointer, LLVMValueRef count,
                               LLVMValueRef place)
{
    LLVMBuilderRef b = ir_before(place);
    LLVMContextRef context = ir_context_of(place);
    LLVMValueRef wide = LLVMBuildSExt(b, count, LLVMInt64TypeInContext(context), "");
    LLVMTypeRef element = LLVMArrayType(LLVMInt8TypeInContext(context), a->parts.scale);
    return LLVMBuildGEP2(b, element, pointer, &wide, 1, "");
}

/* Whether the step is a small constant. If so, `bytes` gets its length. */
static bool is_short(const access *a, const seam_term *step, long long *bytes)
{
    int32_t count;
    if (!step || !seam_term_is_constant(step, &count))
        return false;
    *bytes = (long long)count * a->parts.scale;
    return llabs(*bytes) <= MOST_OFFSET;
}

static bool try_constant_step(const stepper *s, const access *anchor, const access *a)
{
    long long bytes;
    if (!is_short(a, step_between(s, anchor, a), &bytes))
        return false;
    bool has_run = seam_flow_dominates(s->flow, anchor->at, a->at);
    if (!has_run && !(is_local(a) && share_address(s, anchor, a)))
        return false;
    set_address(a, address_of(anchor), bytes + a->parts.offset - anchor->parts.offset);
    return true;
}

/* A step is taken only if it is simpler than the index, and so likely the length of a row. */
static bool try_variable_step(const stepper *s, const access *anchor, const access *a)
{
    if (!seam_flow_dominates(s->flow, anchor->at, a->at))
        return false;
    const seam_term *step = step_between(s, anchor, a);
    if (!step || seam_term_has_counter(s->tree, step) || seam_term_size(step) > MOST_STEP_SIZE ||
        seam_term_size(step) >= seam_term_size(a->parts.index))
        return false;
    LLVMValueRef count = seam_term_build(s->tree, step, a->at);
    if (!count)
        return false;
    LLVMValueRef pointer = build_step(a, address_of(anchor), count, a->at);
    set_address(a, pointer, a->parts.offset - anchor->parts.offset);
    return true;
}

static unsigned count_carried_addresses(const seam_loop *loop)
{
    unsigned count = 0;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(seam_loop_header(loop)); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        if (ir_is_pointer(LLVMTypeOf(phi)))
            count++;
    return count;
}

/* Has an innermost loop carry the address of an access that runs in every round. When ptxas unrolls
 * the loop, a late step then becomes an offset. In other loops that gains nothing, and the back end
 * would carry many more addresses. */
static void carry_address(const stepper *s, const access *a)
{
    const seam_loop *loop = loop_of(s, a);
    if (!loop || !nvptx_is_left_to_ptxas(loop) || seam_loop_child(s->tree, loop, 0) ||
        count_carried_addresses(loop) >= MOST_CARRIED)
        return;
    LLVMBasicBlockRef from[] = {seam_loop_preheader(loop), seam_loop_latch(loop)};
    const seam_term *start, *step;
    if (!from[0] || !from[1] || !seam_term_walks(s->tree, a->parts.index, loop, &start, &step))
        return;
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(from[0]);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(from[1]);
    long long bytes;
    if (!seam_flow_dominates(s->flow, a->at, end) ||
        !seam_flow_dominates(s->flow, a->parts.array, entry) ||
        !(is_start_of_buffer(a->parts.array) || is_short(a, step, &bytes)))
        return;
    LLVMValueRef first = seam_term_build(s->tree, start, entry);
    LLVMValueRef count = seam_term_build(s->tree, step, entry);
    if (!first || !count)
        return;

    LLVMBuilderRef b = ir_before(LLVMGetFirstInstruction(seam_loop_header(loop)));
    LLVMValueRef carried = LLVMBuildPhi(b, LLVMTypeOf(a->parts.array), "");
    LLVMValueRef values[2];
    values[0] = build_step(a, a->parts.array, first, entry);
    values[1] = build_step(a, carried, count, end);
    LLVMAddIncoming(carried, values, from, CLP_COUNT(from));
    set_address(a, carried, a->parts.offset);
}

/* Tries the anchors in the access's array, the latest first, until one serves. */
static bool try_anchors(const stepper *s, const access *a,
                        bool (*try_step)(const stepper *, const access *, const access *))
{
    size_t number = a->previous;
    for (unsigned tried = 0; number && tried < MOST_TRIED; tried++) {
        CLP_ASSERT(s->anchors && number <= s->count);
        const access *anchor = &s->anchors[number - 1];
        if (try_step(s, anchor, a))
            return true;
        number = anchor->previous;
    }
    return false;
}

static void step_access(stepper *s, access *a)
{
    clp_map_get(&s->last, a->parts.array, &a->previous);
    if (try_anchors(s, a, try_constant_step))
        return;
    bool takes_any_step = is_local(a) || is_start_of_buffer(a->parts.array);
    bool has_stepped = takes_any_step && try_anchors(s, a, try_variable_step);
    if (!has_stepped && !is_local(a))
        carry_address(s, a);
    if (!clp_reserve(&s->anchors, &s->capacity, s->count + 1, sizeof *s->anchors))
        return;
    s->anchors[s->count++] = *a;
    clp_map_put(&s->last, a->parts.array, s->count);
}

void nvptx_step_addresses(LLVMValueRef function)
{
    seam_run_passes(function, "loop-simplify");
    seam_order_blocks(function);
    stepper s = {.tree = seam_loop_tree_new(function), .flow = seam_flow_new(function)};
    FOR_BODY (at, function) {
        access a;
        if (read_access(&s, at, &a))
            step_access(&s, &a);
    }
    seam_loop_tree_free(s.tree);
    seam_flow_free(s.flow);
    clp_map_free(&s.last);
    free(s.anchors);
    ir_sweep(function);
}
