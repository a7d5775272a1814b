#include "targets/spir/magnitudes.h"

#include "base/map.h"
#include "ir/builtins.h"
#include "seam/flow.h"
#include "targets/spir/expand.h"

#include <math.h>
#include <stdlib.h>

/* Narrower integers could wrap below a bound that holds for an int. */
enum { LEAST_BITS = 32 };
/* How many steps of arithmetic are followed. */
enum { MOST_DEPTH = 32 };

struct magnitudes {
    LLVMValueRef place;
    LLVMTypeRef real;
    seam_flow *flow;
    seam_loop_tree *tree;
    magnitude *known; /* the answers so far */
    size_t count, capacity;
    clp_map indexes; /* from a value to its answer */
};

static const magnitude UNKNOWN = {0};

/* Each work-item function stays below the sum of the one or two that follow it. */
static const struct {
    const char *name, *limits[2];
    bool is_id;
} QUERIES[] = {
    {"get_global_id", {"_Z15get_global_sizej", "_Z17get_global_offsetj"}, true},
    {"get_local_id", {"_Z15get_global_sizej"}, true},
    {"get_group_id", {"_Z14get_num_groupsj"}, false},
    {"get_num_groups", {"_Z14get_num_groupsj"}, false},
    {"get_local_size", {"_Z15get_global_sizej"}, false},
    {"get_global_size", {"_Z15get_global_sizej"}, false},
};

static magnitude find(magnitudes *m, LLVMValueRef value, unsigned depth);

static magnitude fixed(const magnitudes *m, double bound)
{
    return (magnitude){LLVMConstReal(m->real, bound), false};
}

/* `opcode` is LLVMFAdd or LLVMFMul. */
static magnitude join(const magnitudes *m, LLVMOpcode opcode, magnitude x, magnitude y)
{
    if (!x.bound || !y.bound)
        return UNKNOWN;
    return (magnitude){LLVMBuildBinOp(ir_before(m->place), opcode, x.bound, y.bound, ""),
                       x.follows_id || y.follows_id};
}

/* Joins operand `first` and the next. */
static magnitude of_pair(magnitudes *m, LLVMOpcode opcode, LLVMValueRef at, unsigned first,
                         unsigned depth)
{
    magnitude x = find(m, LLVMGetOperand(at, first), depth);
    magnitude y = find(m, LLVMGetOperand(at, first + 1), depth);
    return join(m, opcode, x, y);
}

static magnitude of_argument(const magnitudes *m, LLVMValueRef argument)
{
    LLVMBuilderRef b = ir_before(m->place);
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(argument));
    LLVMValueRef is_negative = LLVMBuildICmp(b, LLVMIntSLT, argument, zero, "");
    LLVMValueRef size =
        LLVMBuildSelect(b, is_negative, LLVMBuildNeg(b, argument, ""), argument, "");
    return (magnitude){LLVMBuildUIToFP(b, size, m->real, ""), false};
}

static magnitude of_query(const magnitudes *m, LLVMValueRef call, size_t row)
{
    LLVMValueRef dimension = LLVMGetOperand(call, 0);
    if (!LLVMIsAConstantInt(dimension))
        return UNKNOWN;
    LLVMBuilderRef b = ir_before(m->place);
    LLVMValueRef sum = NULL;
    for (size_t i = 0; i < CLP_COUNT(QUERIES[row].limits) && QUERIES[row].limits[i]; i++) {
        LLVMValueRef limit =
            builtin_call_mangled(b, QUERIES[row].limits[i], LLVMTypeOf(call), &dimension, 1);
        seam_mark_pure(ir_callee(limit));
        sum = sum ? LLVMBuildAdd(b, sum, limit, "") : limit;
    }
    return (magnitude){LLVMBuildUIToFP(b, sum, m->real, ""),
                       QUERIES[row].is_id && LLVMIsNull(dimension)};
}

static magnitude of_call(magnitudes *m, LLVMValueRef call, unsigned depth)
{
    if (cut_factor(call))
        return find(m, cut_factor(call), depth);
    if (ir_calls(call, "llvm.smin.") || ir_calls(call, "llvm.smax."))
        return of_pair(m, LLVMFAdd, call, 0, depth);
    for (size_t i = 0; i < CLP_COUNT(QUERIES); i++)
        if (clp_span_is(builtin_called_by(call), QUERIES[i].name))
            return of_query(m, call, i);
    return UNKNOWN;
}

static bool leaves_only_from(const seam_loop *loop, LLVMBasicBlockRef exit)
{
    for (size_t i = 0; seam_loop_block(loop, i); i++) {
        LLVMBasicBlockRef block = seam_loop_block(loop, i);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned k = 0; block != exit && k < LLVMGetNumSuccessors(branch); k++)
            if (!seam_loop_contains(loop, LLVMGetSuccessor(branch, k)))
                return false;
    }
    return true;
}

/* The value with which `latch` compares the counter or its next value, or NULL. */
static LLVMValueRef limit_of(LLVMBasicBlockRef latch, LLVMValueRef counter, LLVMValueRef next)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
        return NULL;
    LLVMValueRef test = LLVMGetCondition(branch);
    if (!LLVMIsAICmpInst(test))
        return NULL;
    LLVMValueRef compared = LLVMGetOperand(test, 0);
    return compared == counter || compared == next ? LLVMGetOperand(test, 1) : NULL;
}

/* Take a counter that moves by a fixed step and cannot wrap, in a loop that only its comparison
 * with a fixed limit can end. Once the counter is past both the limit and zero, that comparison
 * keeps its result, whichever it is. So a loop that ends at all has ended by then. */
static magnitude of_counter(magnitudes *m, LLVMValueRef phi, unsigned depth)
{
    LLVMBasicBlockRef header = LLVMGetInstructionParent(phi);
    seam_loop *loop = seam_flow_loop(m->flow, header);
    if (!loop || seam_loop_header(loop) != header || LLVMCountIncoming(phi) != 2)
        return UNKNOWN;
    unsigned back = seam_loop_contains(loop, LLVMGetIncomingBlock(phi, 0)) ? 0 : 1;
    LLVMValueRef next = LLVMGetIncomingValue(phi, back);
    LLVMBasicBlockRef latch = LLVMGetIncomingBlock(phi, back);
    if (!LLVMIsAInstruction(next) || LLVMGetInstructionOpcode(next) != LLVMAdd ||
        !seam_never_wraps_signed(next) || LLVMGetOperand(next, 0) != phi)
        return UNKNOWN;
    LLVMValueRef step = LLVMGetOperand(next, 1), limit = limit_of(latch, phi, next);
    if (!LLVMIsAConstantInt(step) || !limit || !leaves_only_from(loop, latch))
        return UNKNOWN;
    if (LLVMIsAInstruction(limit) && seam_loop_contains(loop, LLVMGetInstructionParent(limit)))
        return UNKNOWN;
    magnitude start = find(m, LLVMGetIncomingValue(phi, 1 - back), depth);
    magnitude end = join(m, LLVMFAdd, find(m, limit, depth), find(m, step, depth));
    end.follows_id = false;
    return join(m, LLVMFAdd, start, end);
}

static magnitude of_instruction(magnitudes *m, LLVMValueRef at, unsigned depth)
{
    switch (LLVMGetInstructionOpcode(at)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
        return of_pair(m, LLVMFAdd, at, 0, depth);
    case LLVMMul:
        return of_pair(m, LLVMFMul, at, 0, depth);
    case LLVMSelect:
        return of_pair(m, LLVMFAdd, at, IR_SELECT_YES, depth);
    case LLVMShl: {
        LLVMValueRef count = LLVMGetOperand(at, 1);
        if (!LLVMIsAConstantInt(count) || seam_constant_bits(count, 0) >= LEAST_BITS)
            return UNKNOWN;
        magnitude factor = fixed(m, ldexp(1, (int)seam_constant_bits(count, 0)));
        return join(m, LLVMFMul, find(m, LLVMGetOperand(at, 0), depth), factor);
    }
    case LLVMTrunc:
    case LLVMSExt:
        return find(m, LLVMGetOperand(at, 0), depth);
    case LLVMPHI:
        return of_counter(m, at, depth);
    case LLVMCall:
        return of_call(m, at, depth);
    default:
        return UNKNOWN;
    }
}

static magnitude compute(magnitudes *m, LLVMValueRef value, unsigned depth)
{
    enum { MOST_BITS = 64 };
    unsigned bits = ir_int_bits(LLVMTypeOf(value));
    if (bits < LEAST_BITS || bits > MOST_BITS || ir_is_vector(LLVMTypeOf(value)))
        return UNKNOWN;
    if (LLVMIsAConstantInt(value))
        return fixed(m, fabs((double)LLVMConstIntGetSExtValue(value)));
    if (LLVMIsAArgument(value))
        return of_argument(m, value);
    if (!LLVMIsAInstruction(value))
        return UNKNOWN;
    magnitude found = of_instruction(m, value, depth);
    if (found.bound)
        return found;
    unsigned used_bits = seam_signed_bits(m->tree, value);
    return used_bits < CUT_BITS ? fixed(m, ldexp(1, (int)used_bits - 1)) : UNKNOWN;
}

static magnitude find(magnitudes *m, LLVMValueRef value, unsigned depth)
{
    size_t index;
    if (clp_map_get(&m->indexes, value, &index))
        return m->known[index];
    if (depth == MOST_DEPTH)
        return UNKNOWN;
    magnitude found = compute(m, value, depth + 1);
    clp_reserve(&m->known, &m->capacity, m->count + 1, sizeof *m->known);
    m->known[m->count] = found;
    clp_map_put(&m->indexes, value, m->count);
    m->count++;
    return found;
}

magnitude magnitude_of(magnitudes *m, LLVMValueRef integer)
{
    return find(m, integer, 0);
}

magnitudes *magnitudes_new(LLVMValueRef place)
{
    LLVMValueRef kernel = ir_function_of(place);
    magnitudes *m = clp_zalloc(1, sizeof *m);
    m->place = place;
    m->real = LLVMFloatTypeInContext(ir_context_of(place));
    m->flow = seam_flow_new(kernel);
    m->tree = seam_loop_tree_new(kernel);
    return m;
}

void magnitudes_free(magnitudes *m)
{
    seam_flow_free(m->flow);
    seam_loop_tree_free(m->tree);
    clp_map_free(&m->indexes);
    free(m->known);
    free(m);
}
