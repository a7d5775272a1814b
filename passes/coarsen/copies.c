#include "coarsen/copies.h"

#include "optimise/loop_hints.h"
#include "seam/flow.h"

typedef struct {
    LLVMValueRef kernel;
    const copy_plan *plan;
    copy_marks marks;
    divergence found;
    ir_values old_blocks;
    LLVMBasicBlockRef start; /* the new first block, which holds all variables */
    LLVMBasicBlockRef again; /* where the copies go that cannot stay in step */
    /* Each old instruction and block has a row of clones, one for each copy. Where the copies share
     * it, the row repeats one clone. */
    ir_values clones;
    clp_map rows; /* from an old value to the start of its row */
} writer;

static LLVMBasicBlockRef add_block(const writer *w)
{
    return LLVMAppendBasicBlockInContext(ir_context_of(w->kernel), w->kernel, "");
}

static void start_row(writer *w, LLVMValueRef old)
{
    clp_map_put(&w->rows, old, w->clones.count);
}

/* An argument or a constant is its own clone. */
static LLVMValueRef clone_of(const writer *w, LLVMValueRef old, unsigned copy)
{
    size_t row;
    return clp_map_get(&w->rows, old, &row) ? w->clones.items[row + copy] : old;
}

static LLVMBasicBlockRef clone_of_block(const writer *w, LLVMBasicBlockRef old, unsigned copy)
{
    return LLVMValueAsBasicBlock(clone_of(w, LLVMBasicBlockAsValue(old), copy));
}

static bool is_in_step(const writer *w, LLVMBasicBlockRef block)
{
    return !divergence_region_of(&w->found, block);
}

/* How many different clones an instruction has. Copies in step take each branch together. */
static unsigned clone_count(const writer *w, LLVMValueRef old, bool is_block_in_step)
{
    bool is_shared = LLVMIsATerminatorInst(old) || !worklist_has(&w->found.varying, old);
    return is_block_in_step && is_shared ? 1 : w->plan->factor;
}

/* Gives the region a first block and a last of its own. It then has one edge in, from `before`, and
 * one edge out, to `after`, and its clones can be chained. */
static void enclose(region *r)
{
    LLVMBasicBlockRef first = seam_split_block(LLVMGetBasicBlockTerminator(r->before));
    worklist_add(&r->blocks, LLVMBasicBlockAsValue(first));
    worklist leaving = {0};
    FOR_USES (use, LLVMBasicBlockAsValue(r->after)) {
        LLVMValueRef from = LLVMBasicBlockAsValue(LLVMGetInstructionParent(LLVMGetUser(use)));
        if (worklist_has(&r->blocks, from))
            worklist_add(&leaving, from);
    }
    LLVMBasicBlockRef last = seam_merge_edges(leaving.all.items, leaving.all.count, r->after);
    worklist_add(&r->blocks, LLVMBasicBlockAsValue(last));
    worklist_free(&leaving);
}

static void clone_block(writer *w, LLVMBasicBlockRef old)
{
    bool is_shared = is_in_step(w, old);
    LLVMBasicBlockRef clone = NULL;
    start_row(w, LLVMBasicBlockAsValue(old));
    for (unsigned copy = 0; copy < w->plan->factor; copy++) {
        if (!clone || !is_shared)
            clone = add_block(w);
        ir_push(&w->clones, LLVMBasicBlockAsValue(clone));
    }
}

/* The clone has the old operands, and a phi has none, until connect_instruction has run. */
static LLVMValueRef make_clone(const writer *w, LLVMValueRef old, unsigned copy)
{
    if (old == w->marks.number)
        return ir_int(LLVMTypeOf(old), copy);
    if (old == w->marks.is_in_step)
        return LLVMConstAllOnes(LLVMTypeOf(old));
    LLVMBasicBlockRef block = clone_of_block(w, LLVMGetInstructionParent(old), copy);
    LLVMBuilderRef b = ir_at_end(LLVMIsAAllocaInst(old) ? w->start : block);
    if (LLVMIsAPHINode(old))
        return LLVMBuildPhi(b, LLVMTypeOf(old), "");
    LLVMValueRef clone = LLVMInstructionClone(old);
    LLVMInsertIntoBuilder(b, clone);
    return clone;
}

static void clone_instructions(writer *w, LLVMBasicBlockRef block)
{
    bool is_block_in_step = is_in_step(w, block);
    FOR_INSTRUCTIONS (old, block) {
        unsigned count = clone_count(w, old, is_block_in_step);
        LLVMValueRef clone = NULL;
        start_row(w, old);
        for (unsigned copy = 0; copy < w->plan->factor; copy++) {
            if (copy < count)
                clone = make_clone(w, old, copy);
            ir_push(&w->clones, clone);
        }
    }
}

/* Copies that are in step come out of a region together, from the last copy's clone of it. */
static void connect_phi(const writer *w, LLVMValueRef old, unsigned copy, bool is_block_in_step)
{
    unsigned arriving = is_block_in_step ? w->plan->factor - 1 : copy;
    for (unsigned i = 0; i < LLVMCountIncoming(old); i++) {
        LLVMValueRef value = clone_of(w, LLVMGetIncomingValue(old, i), copy);
        LLVMBasicBlockRef from = clone_of_block(w, LLVMGetIncomingBlock(old, i), arriving);
        LLVMAddIncoming(clone_of(w, old, copy), &value, &from, 1);
    }
}

static void connect_operands(const writer *w, LLVMValueRef old, unsigned copy)
{
    LLVMValueRef clone = clone_of(w, old, copy);
    if (LLVMIsAConstant(clone))
        return;
    for (unsigned i = 0; i < ir_operand_count(old); i++)
        LLVMSetOperand(clone, i, clone_of(w, LLVMGetOperand(old, i), copy));
}

static void connect_instructions(const writer *w, LLVMBasicBlockRef block)
{
    bool is_block_in_step = is_in_step(w, block);
    FOR_INSTRUCTIONS (old, block)
        for (unsigned copy = 0; copy < clone_count(w, old, is_block_in_step); copy++) {
            if (LLVMIsAPHINode(old))
                connect_phi(w, old, copy, is_block_in_step);
            else
                connect_operands(w, old, copy);
        }
}

/* Leads each copy's clone of the region on to the next copy's. */
static void chain(const writer *w, const region *r)
{
    const ir_values *blocks = &r->blocks.all;
    LLVMBasicBlockRef first = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(r->before), 0);
    LLVMBasicBlockRef last = LLVMValueAsBasicBlock(blocks->items[blocks->count - 1]);
    for (unsigned copy = 1; copy < w->plan->factor; copy++)
        LLVMSetSuccessor(LLVMGetBasicBlockTerminator(clone_of_block(w, last, copy - 1)), 0,
                         clone_of_block(w, first, copy));
}

/* Lets the copies take the branch `old` only if they agree, and otherwise start again. */
static void test_agreement(const writer *w, LLVMValueRef old)
{
    LLVMValueRef condition =
        LLVMIsASwitchInst(old) ? LLVMGetOperand(old, 0) : LLVMGetCondition(old);
    LLVMValueRef branch = clone_of(w, old, 0);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
    LLVMBasicBlockRef agreed = seam_split_block(branch);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));

    LLVMBuilderRef b = ir_at_end(block);
    LLVMValueRef agree = LLVMConstAllOnes(LLVMInt1TypeInContext(ir_context_of(old)));
    for (unsigned copy = 1; copy < w->plan->factor; copy++) {
        LLVMValueRef is_same = LLVMBuildICmp(b, LLVMIntEQ, clone_of(w, condition, copy),
                                             clone_of(w, condition, 0), "");
        agree = LLVMBuildAnd(b, is_same, agree, "");
    }
    LLVMBuildCondBr(b, agree, agreed, w->again);
}

static void write_in_step(writer *w)
{
    const ir_values *blocks = &w->old_blocks;
    for (size_t i = 0; i < blocks->count; i++)
        clone_block(w, LLVMValueAsBasicBlock(blocks->items[i]));
    for (size_t i = 0; i < blocks->count; i++)
        clone_instructions(w, LLVMValueAsBasicBlock(blocks->items[i]));
    for (size_t i = 0; i < blocks->count; i++)
        connect_instructions(w, LLVMValueAsBasicBlock(blocks->items[i]));
    for (size_t i = 0; i < w->found.region_count; i++)
        chain(w, &w->found.regions[i]);
    for (size_t i = 0; i < blocks->count; i++) {
        LLVMBasicBlockRef block = LLVMValueAsBasicBlock(blocks->items[i]);
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (is_in_step(w, block) && worklist_has(&w->found.varying, end))
            test_agreement(w, end);
    }
}

/* Makes the old body a loop over the copies, at `again`. Returns the loop's first block. */
static LLVMBasicBlockRef write_in_turn(const writer *w, LLVMValueRef old_return)
{
    LLVMTypeRef type = LLVMTypeOf(w->marks.number);
    LLVMBasicBlockRef header = add_block(w), done = add_block(w);
    LLVMBuildBr(ir_at_end(w->again), header);
    LLVMBuildRetVoid(ir_at_end(done));
    LLVMBuilderRef b = ir_at_end(header);
    LLVMValueRef number = LLVMBuildPhi(b, type, "");
    LLVMBuildBr(b, LLVMValueAsBasicBlock(w->old_blocks.items[0]));

    b = ir_before(old_return);
    LLVMValueRef numbers[] = {ir_int(type, 0), LLVMBuildNUWAdd(b, number, ir_int(type, 1), "")};
    LLVMBasicBlockRef from[] = {w->again, LLVMGetInstructionParent(old_return)};
    LLVMAddIncoming(number, numbers, from, CLP_COUNT(numbers));
    LLVMValueRef has_more =
        LLVMBuildICmp(b, LLVMIntNE, numbers[1], ir_int(type, w->plan->factor), "");
    LLVMBuildCondBr(b, has_more, header, done);
    LLVMInstructionEraseFromParent(old_return);

    ir_replace(w->marks.number, number);
    ir_replace(w->marks.is_in_step, LLVMConstNull(LLVMTypeOf(w->marks.is_in_step)));
    return header;
}

/* PoCL 7.1 puts barriers in the loops that all work-items reach, and gets those wrong that lie
 * inside the loop over the copies. So that loop goes behind a test. */
static void start_in_turn(const writer *w)
{
    LLVMBasicBlockRef never = add_block(w);
    LLVMBuildRetVoid(ir_at_end(never));
    LLVMBuilderRef b = ir_at_end(w->start);
    LLVMBuildCondBr(b, work_items_varying_truth(b), w->again, never);
}

static void finish_start(const writer *w)
{
    LLVMBuilderRef b = ir_at_end(w->start);
    LLVMBasicBlockRef in_step = LLVMValueAsBasicBlock(clone_of(w, w->old_blocks.items[0], 0));
    if (w->found.is_never_in_step)
        start_in_turn(w);
    else if (w->plan->layout == ALIGNED_NEIGHBOURS)
        LLVMBuildCondBr(b, work_items_test_offset(b, w->plan), in_step, w->again);
    else
        LLVMBuildBr(b, in_step);
    FOR_BODY_DELETING (at, w->kernel)
        if (LLVMIsAAllocaInst(at) && LLVMGetInstructionParent(at) != w->start)
            seam_move_before(at, ir_first(w->kernel));
}

/* Few work-items take the loop over the copies, so it is not worth the size of unrolling. */
static void keep_rolled(LLVMValueRef kernel, LLVMBasicBlockRef header)
{
    seam_flow *flow = seam_flow_new(kernel);
    loop_set_unroll_count(seam_flow_loop(flow, header), 1);
    seam_flow_free(flow);
}

void copies_make(LLVMValueRef kernel, const copy_plan *plan)
{
    writer w = {.kernel = kernel, .plan = plan};
    LLVMValueRef old_return = LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(kernel));
    w.marks = work_items_answer_for_copy(kernel, plan);
    w.found = divergence_find(kernel, plan->dimension, &(ir_values){&w.marks.number, 1, 1});
    for (size_t i = 0; i < w.found.region_count; i++)
        enclose(&w.found.regions[i]);
    FOR_BLOCKS (block, kernel)
        ir_push(&w.old_blocks, LLVMBasicBlockAsValue(block));

    w.start = add_block(&w);
    w.again = add_block(&w);
    LLVMMoveBasicBlockBefore(w.start, LLVMGetEntryBasicBlock(kernel));
    if (!w.found.is_never_in_step)
        write_in_step(&w);
    LLVMBasicBlockRef in_turn = write_in_turn(&w, old_return);
    finish_start(&w);
    bool may_start_again = LLVMGetFirstUse(LLVMBasicBlockAsValue(w.again)) != NULL;
    seam_order_blocks(kernel); /* which deletes the old body if nothing leads to it */
    if (may_start_again)
        keep_rolled(kernel, in_turn);
    ir_sweep(kernel);

    divergence_free(&w.found);
    ir_values_free(&w.old_blocks);
    ir_values_free(&w.clones);
    clp_map_free(&w.rows);
}
