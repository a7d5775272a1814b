#include "optimise/accumulators.h"

#include "ir/ir.h"
#include "ir/metadata.h"

/* Past these, the second loop and the test cost more than a store does. */
enum { MOST_INSTRUCTIONS = 200, MOST_COMPARED_PAIRS = 12 };
/* Each load that is moved up holds a register until its value is used. */
enum { MOST_HOISTED_LOADS = 16 };

static bool is_plain_store(LLVMValueRef at)
{
    return LLVMIsAStoreInst(at) && !LLVMGetVolatile(at) &&
           LLVMGetOrdering(at) == LLVMAtomicOrderingNotAtomic;
}

/* The block of a loop that has only one, or else NULL. */
static LLVMBasicBlockRef only_block(const seam_loop *loop)
{
    bool has_second_block = seam_loop_block(loop, 1) != NULL;
    return has_second_block ? NULL : seam_loop_header(loop);
}

static bool is_computed_in(LLVMBasicBlockRef block, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block;
}

static size_t block_size(LLVMBasicBlockRef block)
{
    size_t size = 0;
    FOR_INSTRUCTIONS (at, block)
        size++;
    return size;
}

/* Whether the next round of a loop of one block goes on from `value`, as with a running total. */
static bool is_carried(LLVMBasicBlockRef body, LLVMValueRef value)
{
    for (LLVMValueRef phi = LLVMGetFirstInstruction(body); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (LLVMGetIncomingBlock(phi, i) == body && LLVMGetIncomingValue(phi, i) == value)
                return true;
    return false;
}

/* The addresses that are the same in every round, and those that take a running total. */
static ir_values accumulators_of(LLVMBasicBlockRef body)
{
    ir_values addresses = {0};
    FOR_INSTRUCTIONS (at, body) {
        if (!is_plain_store(at))
            continue;
        LLVMValueRef address = LLVMGetOperand(at, IR_STORE_POINTER);
        if (!is_computed_in(body, address) || is_carried(body, LLVMGetOperand(at, IR_STORE_VALUE)))
            ir_push(&addresses, address);
    }
    return addresses;
}

static bool is_worth_adding(const seam_overlap_test *test, const ir_values *accumulators)
{
    if (seam_overlap_test_size(test) > MOST_COMPARED_PAIRS)
        return false;
    for (size_t i = 0; i < accumulators->count; i++)
        if (seam_overlap_test_covers(test, accumulators->items[i]))
            return true;
    return false;
}

/* Returns whether the loop got a test and a fallback. */
static bool version_loop(seam_analyses *analyses, seam_loop *loop)
{
    LLVMBasicBlockRef body = only_block(loop);
    if (!body || block_size(body) > MOST_INSTRUCTIONS ||
        !seam_loop_can_be_versioned(analyses, loop))
        return false;

    ir_values accumulators = accumulators_of(body);
    seam_overlap_test *test = NULL;
    if (accumulators.count)
        test = seam_overlap_test_plan(analyses, loop);
    bool is_wanted = test && is_worth_adding(test, &accumulators);
    if (is_wanted)
        seam_overlap_test_add(test);
    seam_overlap_test_free(test);
    ir_values_free(&accumulators);
    return is_wanted;
}

seam_change pass_version_accumulators(seam_analyses *analyses)
{
    bool has_changed = seam_edit_loops(analyses, version_loop);
    return has_changed ? SEAM_CHANGED_BLOCKS : SEAM_CHANGED_NOTHING;
}

/* Moves the instructions that compute `value` before `place`. Returns false when one of them must
 * stay; those that have moved by then do no harm where they are. */
static bool compute_before(LLVMValueRef value, LLVMValueRef place)
{
    if (!is_computed_in(LLVMGetInstructionParent(place), value) || seam_comes_before(value, place))
        return true;
    if (!seam_may_run_early(value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!compute_before(LLVMGetOperand(value, (unsigned)i), place))
            return false;
    seam_move_before(value, place);
    return true;
}

/* The loads of a version with no overlap have a scope, which seam_overlap_test_add gave them. */
static bool is_load_with_scope(LLVMValueRef at)
{
    return LLVMIsALoadInst(at) &&
           LLVMGetMetadata(at, md_kind(LLVMGetTypeContext(LLVMTypeOf(at)), "alias.scope"));
}

/* Moves `load` before all of `stores`, if that is safe. Returns whether it has moved. */
static bool hoist_load(seam_analyses *analyses, LLVMValueRef load, const ir_values *stores)
{
    CLP_ASSERT(stores->count && seam_comes_before(stores->items[0], load));
    for (size_t i = 0; i < stores->count; i++)
        if (seam_may_overwrite(analyses, stores->items[i], load))
            return false;
    if (!compute_before(LLVMGetOperand(load, IR_LOAD_POINTER), stores->items[0]))
        return false;
    seam_move_before(load, stores->items[0]);
    return true;
}

/* Goes through a loop of one block, up to the first effect that is no plain store. Returns whether
 * a load has moved. */
static bool hoist_in_loop(seam_analyses *analyses, seam_loop *loop)
{
    LLVMBasicBlockRef body = only_block(loop);
    if (!body)
        return false;
    ir_values stores = {0};
    size_t hoisted = 0;
    LLVMValueRef at = LLVMGetFirstInstruction(body);
    while (at && hoisted < MOST_HOISTED_LOADS) {
        LLVMValueRef next = LLVMGetNextInstruction(at);
        if (is_plain_store(at))
            ir_push(&stores, at);
        else if (seam_has_effects(at))
            break;
        else if (stores.count && is_load_with_scope(at) && hoist_load(analyses, at, &stores))
            hoisted++;
        at = next;
    }
    ir_values_free(&stores);
    return hoisted > 0;
}

seam_change pass_hoist_loads(seam_analyses *analyses)
{
    seam_edit_loops(analyses, hoist_in_loop);
    return SEAM_CHANGED_INSTRUCTIONS; /* part of an address may move even where no load does */
}

/* Only -O2 and -O3 get the passes, one on either side of unrolling. loop-load-elim first turns the
 * load of the last round's sum into a carried value. */
const char *accumulator_passes(seam_preset_place place, seam_preset preset)
{
    if (preset.speed < 2 || preset.is_for_size)
        return NULL;
    if (place == SEAM_BEFORE_VECTORISERS)
        return "loop-load-elim,dce,loop-simplify,lcssa," SEAM_ACCUMULATORS_PASS ",loop-mssa(licm)";
    CLP_ASSERT(place == SEAM_AT_END);
    return SEAM_HOISTING_PASS;
}
