/* Moves sums to the multiplier, in code that would otherwise leave it idle.
 *
 * From sm_70 on, integer instructions run on two *pipes*, which work at the same time and at the
 * same rate. The ALU has logic, shifts and sums, and the multiplier has a * b + c. A hash or a
 * generator of random numbers is all logic, shifts and sums, so it goes at the pace of the ALU
 * alone. ptxas moves a sum of two terms to the multiplier, but it always makes one instruction for
 * the ALU of a sum of three. This pass spells such sums with products:
 *
 *     a + b + c   =>   c * one + (b * one + a)
 *
 * `one` is 1, in a way that ptxas cannot see. The pass estimates each block's load on both pipes,
 * and moves sums only while the ALU has more to do. */
#include "base/map.h"
#include "targets/nvptx/nvptx.h"
#include "targets/nvptx/speed.h"

/* A block with less work than this for the ALU is left alone. */
enum { LEAST_WORK = 16 };
/* The terms that one instruction of the ALU can add. */
enum { TERMS_AT_ONCE = 3 };
enum { WORD_BITS = 32 };

/* Instructions, for each pipe. */
typedef struct {
    size_t alu, multiplier;
} work;

/* The one instruction that uses this one, if that is in the same block. Otherwise NULL. */
static LLVMValueRef only_user(LLVMValueRef at)
{
    LLVMUseRef use = LLVMGetFirstUse(at);
    if (!use || LLVMGetNextUse(use))
        return NULL;
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMGetInstructionParent(user) == LLVMGetInstructionParent(at) ? user : NULL;
}

static bool is_logic(LLVMValueRef value)
{
    return ir_is_operation(value, LLVMAnd) || ir_is_operation(value, LLVMOr) ||
           ir_is_operation(value, LLVMXor);
}

static bool is_rotation(LLVMValueRef value)
{
    return ir_calls(value, "llvm.fshl.") || ir_calls(value, "llvm.fshr.");
}

static bool is_inner_sum(LLVMValueRef value)
{
    if (!ir_is_operation(value, LLVMAdd))
        return false;
    LLVMValueRef user = only_user(value);
    return user && ir_is_operation(user, LLVMAdd);
}

/* Whether it is the last addition of a sum of words. Products of 64 bits are too slow to gain. */
static bool is_whole_sum(LLVMValueRef at)
{
    return ir_is_operation(at, LLVMAdd) && !is_inner_sum(at) &&
           ir_int_bits(LLVMTypeOf(at)) == WORD_BITS;
}

/* A product, or a shift or a rotation by a constant, can add a term at no cost, if nothing else
 * needs its result. */
static bool adds_for_free(LLVMValueRef term)
{
    if (!LLVMIsAInstruction(term) || !only_user(term))
        return false;
    if (ir_is_operation(term, LLVMShl) || ir_is_operation(term, LLVMLShr) || is_rotation(term))
        return LLVMIsAConstant(LLVMGetOperand(term, ir_input_count(term) - 1)) != NULL;
    return ir_is_operation(term, LLVMMul);
}

/* ptxas folds the parts of an index into addresses, as long as it can see them. */
static bool is_index(LLVMValueRef sum)
{
    FOR_USES (use, sum) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsASExtInst(user) || LLVMIsAZExtInst(user))
            return true;
    }
    return false;
}

static ir_values terms_of(LLVMValueRef sum)
{
    ir_values terms = {0}, additions = {0};
    ir_push(&additions, sum);
    for (size_t i = 0; i < additions.count; i++)
        for (unsigned side = 0; side < 2; side++) {
            LLVMValueRef operand = LLVMGetOperand(additions.items[i], side);
            ir_push(is_inner_sum(operand) ? &additions : &terms, operand);
        }
    ir_values_free(&additions);
    return terms;
}

/* The registers of 32 bits that a number takes. */
static size_t words_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return (size_t)ir_lanes(type) * (ir_scalar_bits(type) > WORD_BITS ? 2 : 1);
}

/* What a sum costs as ptxas would spell it, and with products. */
typedef struct {
    work plain, moved;
} sum_cost;

static sum_cost cost_of(LLVMValueRef sum)
{
    ir_values terms = terms_of(sum);
    size_t additions = terms.count - 1;
    for (size_t i = 0; i < terms.count; i++)
        if (additions && adds_for_free(terms.items[i]))
            additions--;
    ir_values_free(&terms);
    size_t triples = additions / (TERMS_AT_ONCE - 1), pairs = additions % (TERMS_AT_ONCE - 1);
    size_t lanes = ir_lanes(LLVMTypeOf(sum));
    return (sum_cost){{triples * lanes, pairs * lanes}, {0, additions * lanes}};
}

static bool is_for_alu(LLVMValueRef at)
{
    if (is_logic(at)) { /* one instruction does any logic of three values */
        LLVMValueRef user = only_user(at);
        return !user || !is_logic(user);
    }
    return is_rotation(at) || ir_is_operation(at, LLVMLShr) || ir_is_operation(at, LLVMAShr) ||
           ir_is_operation(at, LLVMSelect) || ir_calls(at, "llvm.bswap.");
}

/* Floats run on the multiplier too. Accesses to memory count for it because their addresses do, and
 * because a block that has many does not go at the pace of the ALU. */
static bool is_for_multiplier(LLVMValueRef at)
{
    bool is_arithmetic = LLVMIsABinaryOperator(at) || LLVMIsACallInst(at);
    return ir_is_operation(at, LLVMMul) || (is_arithmetic && ir_is_real(at)) ||
           LLVMIsALoadInst(at) || LLVMIsAStoreInst(at) || LLVMIsAGetElementPtrInst(at);
}

static work work_of(LLVMBasicBlockRef block)
{
    work all = {0};
    FOR_INSTRUCTIONS (at, block) {
        if (is_whole_sum(at)) {
            work plain = cost_of(at).plain;
            all.alu += plain.alu;
            all.multiplier += plain.multiplier;
        } else if (is_for_alu(at)) {
            all.alu += words_of(at);
        } else if (is_for_multiplier(at)) {
            all.multiplier += LLVMIsALoadInst(at) ? 1 : words_of(at);
        }
    }
    return all;
}

typedef struct {
    LLVMValueRef function;
    LLVMValueRef one; /* of 32 bits, and NULL until it is needed */
    clp_map depths;   /* of the block's instructions: the longest chain that leads to each */
} balancer;

/* A launch has at least one group, so the exit is never taken. It makes ptxas 13.0 compute the
 * value here, in a uniform register, even if only some work-items come to use it. That matters,
 * since a product of three ordinary registers often has to wait for one of them. */
static LLVMValueRef build_one(LLVMValueRef function)
{
    static const char text[] = "{ .reg .pred never; mov.u32 $0, %nctaid.x; min.u32 $0, $0, 1; "
                               "setp.eq.u32 never, $0, 0; @never exit; }";
    LLVMTypeRef word = LLVMInt32TypeInContext(ir_context_of(function));
    LLVMTypeRef type = LLVMFunctionType(word, NULL, 0, false);
    LLVMValueRef code = ir_inline_assembly(type, text, "=r", true);
    return LLVMBuildCall2(ir_before(ir_first(function)), type, code, NULL, 0, "");
}

static size_t depth_of(const balancer *state, LLVMValueRef value)
{
    size_t depth = 0;
    clp_map_get(&state->depths, value, &depth);
    return LLVMIsAConstant(value) ? 0 : depth + 1;
}

static void note_depth(balancer *state, LLVMValueRef at)
{
    size_t deepest = 0;
    for (unsigned i = 0; !LLVMIsAPHINode(at) && i < ir_input_count(at); i++) {
        size_t depth = depth_of(state, LLVMGetOperand(at, i));
        if (depth > deepest)
            deepest = depth;
    }
    clp_map_put(&state->depths, at, deepest);
}

/* The term that is ready last is added last, so that it waits for one instruction, as before. */
static void sort_by_depth(const balancer *state, ir_values *terms)
{
    for (size_t i = 1; i < terms->count; i++) {
        LLVMValueRef term = terms->items[i];
        size_t place = i;
        for (; place && depth_of(state, terms->items[place - 1]) > depth_of(state, term); place--)
            terms->items[place] = terms->items[place - 1];
        terms->items[place] = term;
    }
}

static LLVMValueRef add_lane(LLVMBuilderRef b, LLVMValueRef one, const ir_values *terms,
                             unsigned lane)
{
    CLP_ASSERT(terms->count > 1 && terms->items);
    LLVMValueRef total = ir_lane(b, terms->items[0], lane);
    for (size_t i = 1; i < terms->count; i++) {
        LLVMValueRef term = ir_lane(b, terms->items[i], lane);
        bool is_free = adds_for_free(terms->items[i]) || (i == 1 && adds_for_free(terms->items[0]));
        /* An instruction cannot have both a constant and `one`. ptxas moves such an addition
         * itself. */
        if (is_free || LLVMIsAConstant(total) || LLVMIsAConstant(term)) {
            total = LLVMBuildAdd(b, total, term, "");
        } else {
            LLVMValueRef operands[] = {term, one, total};
            total =
                nvptx_instruction(b, "mad.lo.u32", LLVMTypeOf(one), operands, CLP_COUNT(operands));
        }
    }
    return total;
}

/* The old additions stay, with no use. */
static void move_sum(balancer *state, LLVMValueRef sum)
{
    if (!state->one)
        state->one = build_one(state->function);
    ir_values terms = terms_of(sum), lanes = {0};
    sort_by_depth(state, &terms);
    LLVMBuilderRef b = ir_before(sum);
    for (unsigned lane = 0; lane < ir_lanes(LLVMTypeOf(sum)); lane++)
        ir_push(&lanes, add_lane(b, state->one, &terms, lane));
    LLVMValueRef moved = ir_gather(b, LLVMTypeOf(sum), lanes.items);
    clp_map_put(&state->depths, moved, depth_of(state, sum) - 1);
    LLVMReplaceAllUsesWith(sum, moved);
    ir_values_free(&terms);
    ir_values_free(&lanes);
}

static void balance_block(balancer *state, LLVMBasicBlockRef block)
{
    work load = work_of(block);
    if (load.alu < LEAST_WORK || load.alu <= load.multiplier)
        return;
    FOR_INSTRUCTIONS (at, block) {
        note_depth(state, at);
        if (!is_whole_sum(at) || is_index(at))
            continue;
        sum_cost cost = cost_of(at);
        if (!cost.plain.alu || cost.plain.alu > load.alu)
            continue;
        work after = {load.alu - cost.plain.alu,
                      load.multiplier + cost.moved.multiplier - cost.plain.multiplier};
        if (after.multiplier > after.alu)
            continue;
        move_sum(state, at);
        load = after;
    }
    clp_map_free(&state->depths);
}

void nvptx_balance_pipes(LLVMValueRef function)
{
    if (ir_has_attribute(function, "optsize") || ir_has_attribute(function, "optnone"))
        return;
    balancer state = {.function = function};
    FOR_BLOCKS (block, function)
        balance_block(&state, block);
    if (state.one)
        ir_sweep(function);
}
