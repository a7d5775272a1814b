#include "coarsen/divergence.h"

#include "seam/analyses.h"
#include "seam/flow.h"

#include <stdlib.h>

typedef struct {
    LLVMValueRef kernel;
    seam_flow *flow;
    worklist late_blocks; /* those at whose end it is too late to start again */
    divergence found;
    size_t followed; /* how many of the varying values have been followed to their users */
} search;

static bool has_block(const worklist *blocks, LLVMBasicBlockRef block)
{
    return worklist_has(blocks, LLVMBasicBlockAsValue(block));
}

const region *divergence_region_of(const divergence *found, LLVMBasicBlockRef block)
{
    for (size_t i = 0; i < found->region_count; i++)
        if (has_block(&found->regions[i].blocks, block))
            return &found->regions[i];
    return NULL;
}

static void add_successors(worklist *blocks, LLVMBasicBlockRef block, LLVMBasicBlockRef except)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
        if (LLVMGetSuccessor(end, i) != except)
            worklist_add(blocks, LLVMBasicBlockAsValue(LLVMGetSuccessor(end, i)));
}

/* Adds all blocks that those in the list lead to without passing `except`, which may be NULL. */
static void add_reached(worklist *blocks, LLVMBasicBlockRef except)
{
    for (size_t i = 0; i < blocks->all.count; i++)
        add_successors(blocks, LLVMValueAsBasicBlock(blocks->all.items[i]), except);
}

static bool is_private_variable(LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsABitCastInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return LLVMIsAAllocaInst(pointer);
}

/* Whether it would show if the instruction ran twice. */
static bool has_lasting_effect(LLVMValueRef at)
{
    if (ir_calls(at, "llvm.assume") || ir_calls(at, "llvm.lifetime."))
        return false;
    if (LLVMIsAStoreInst(at))
        return !is_private_variable(LLVMGetOperand(at, IR_STORE_POINTER));
    if (LLVMIsAMemIntrinsic(at))
        return !is_private_variable(LLVMGetOperand(at, IR_COPY_TO));
    return seam_has_effects(at);
}

/* To start again after a loop would be right too, but would throw its work away. */
static void find_late_blocks(search *s)
{
    FOR_BODY (at, s->kernel) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(at);
        if (has_lasting_effect(at) || seam_flow_loop(s->flow, block))
            worklist_add(&s->late_blocks, LLVMBasicBlockAsValue(block));
    }
    add_reached(&s->late_blocks, NULL);
}

/* Whether the value depends on data of each copy's own, on which copies seldom agree. */
static bool depends_on_data(const search *s, LLVMValueRef value)
{
    worklist inputs = {0};
    bool reads = false;
    worklist_add(&inputs, value);
    for (size_t i = 0; !reads && i < inputs.all.count; i++) {
        LLVMValueRef at = inputs.all.items[i];
        if (!worklist_has(&s->found.varying, at))
            continue;
        reads = seam_reads_memory(at);
        for (unsigned k = 0; k < ir_operand_count(at); k++)
            worklist_add(&inputs, LLVMGetOperand(at, k));
    }
    worklist_free(&inputs);
    return reads;
}

static bool is_check(const search *s, LLVMBasicBlockRef block)
{
    return !has_block(&s->late_blocks, block) &&
           !depends_on_data(s, LLVMGetBasicBlockTerminator(block));
}

/* A block other than `before` from which the region is entered, or NULL. */
static LLVMBasicBlockRef other_entry(const region *r)
{
    for (size_t i = 0; i < r->blocks.all.count; i++)
        FOR_USES (use, r->blocks.all.items[i]) {
            LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
            if (from != r->before && !has_block(&r->blocks, from))
                return from;
        }
    return NULL;
}

/* Moves `after` on until every path from `before` passes it, and it is in no other region. */
static void settle_end(const search *s, region *r)
{
    while (r->after == r->before || !seam_flow_leads_to(s->flow, r->before, r->after) ||
           divergence_region_of(&s->found, r->after))
        r->after = seam_flow_postdominator(s->flow, r->after);
    worklist_free(&r->blocks);
    add_successors(&r->blocks, r->before, r->after);
    add_reached(&r->blocks, r->after);
}

/* Widens a region until it holds the branch that ends `block`. At worst it is the whole kernel. */
static region region_around(const search *s, LLVMBasicBlockRef block)
{
    region r = {.before = block, .after = seam_flow_postdominator(s->flow, block)};
    for (;;) {
        settle_end(s, &r);
        LLVMBasicBlockRef entry = other_entry(&r);
        /* Such an entry is the way back of a loop whose exit lies past the region's end. */
        bool is_entered_from_later =
            entry && seam_flow_dominates(s->flow, LLVMGetBasicBlockTerminator(r.before),
                                         LLVMGetBasicBlockTerminator(entry));
        if (is_entered_from_later || (r.before != block && !has_block(&r.blocks, block)))
            r.after = seam_flow_postdominator(s->flow, r.after);
        else if (entry || has_block(&r.blocks, r.before) ||
                 divergence_region_of(&s->found, r.before))
            r.before = seam_flow_dominator(s->flow, r.before);
        else
            return r;
    }
}

static void drop_regions_inside(divergence *found, const region *outer)
{
    size_t kept = 0;
    for (size_t i = 0; i < found->region_count; i++) {
        region *r = &found->regions[i];
        if (r->before == outer->before || has_block(&outer->blocks, r->before))
            worklist_free(&r->blocks);
        else
            found->regions[kept++] = *r;
    }
    found->region_count = kept;
}

/* All in a region is varying, and so is each choice by the way that a copy came out of it. */
static void add_region(divergence *found, region r)
{
    drop_regions_inside(found, &r);
    clp_reserve(&found->regions, &found->region_capacity, found->region_count + 1, sizeof r);
    found->regions[found->region_count++] = r;
    for (size_t i = 0; i < r.blocks.all.count; i++)
        FOR_INSTRUCTIONS (at, LLVMValueAsBasicBlock(r.blocks.all.items[i]))
            worklist_add(&found->varying, at);
    FOR_INSTRUCTIONS (at, r.after)
        if (LLVMIsAPHINode(at))
            worklist_add(&found->varying, at);
}

static void follow_varying(search *s)
{
    worklist *varying = &s->found.varying;
    for (; s->followed < varying->all.count; s->followed++)
        FOR_USES (use, varying->all.items[s->followed])
            worklist_add(varying, LLVMGetUser(use));
}

static bool has_branch_in_region(const divergence *found, LLVMBasicBlockRef block)
{
    for (size_t i = 0; i < found->region_count; i++)
        if (found->regions[i].before == block)
            return true;
    return divergence_region_of(found, block) != NULL;
}

/* Returns whether it added any. A region makes more values varying, and so may call for others. */
static bool add_regions(search *s)
{
    bool has_added = false;
    FOR_BLOCKS (block, s->kernel) {
        follow_varying(s);
        if (!worklist_has(&s->found.varying, LLVMGetBasicBlockTerminator(block)) ||
            has_branch_in_region(&s->found, block) || is_check(s, block))
            continue;
        add_region(&s->found, region_around(s, block));
        has_added = true;
    }
    return has_added;
}

static bool writes_private_array_in_loop(const search *s)
{
    FOR_BODY (at, s->kernel)
        if (LLVMIsAStoreInst(at) && !has_lasting_effect(at) &&
            seam_flow_loop(s->flow, LLVMGetInstructionParent(at)))
            return true;
    return false;
}

divergence divergence_find(LLVMValueRef kernel, unsigned dimension, const ir_values *sources)
{
    search s = {.kernel = kernel, .flow = seam_flow_new(kernel), .found.dimension = dimension};
    for (size_t i = 0; i < sources->count; i++)
        worklist_add(&s.found.varying, sources->items[i]);
    FOR_BODY (at, kernel)
        if (LLVMIsAAllocaInst(at) || seam_has_effects(at))
            worklist_add(&s.found.varying, at);
    s.found.is_never_in_step = writes_private_array_in_loop(&s);
    find_late_blocks(&s);
    bool has_added = !s.found.is_never_in_step;
    while (has_added)
        has_added = add_regions(&s);
    worklist_free(&s.late_blocks);
    seam_flow_free(s.flow);
    return s.found;
}

void divergence_free(divergence *found)
{
    for (size_t i = 0; i < found->region_count; i++)
        worklist_free(&found->regions[i].blocks);
    free(found->regions);
    worklist_free(&found->varying);
}
