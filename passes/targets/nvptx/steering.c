/* Steers LLVM's optimiser where its choices, which are made for CPUs, cost speed on this GPU. The
 * functions here are called before each pass, and prepare the IR for the few that matter. */
#include "optimise/convergence.h"
#include "optimise/loop_hints.h"
#include "targets/nvptx/speed.h"

static bool is_complement(LLVMValueRef value, LLVMValueRef of)
{
    return ir_is_operation(value, LLVMXor) && LLVMGetOperand(value, 0) == of &&
           LLVMGetOperand(value, 1) == LLVMConstAllOnes(LLVMTypeOf(of));
}

/* Whether the instruction is (x & mask) | (y & ~mask), in any order. */
static bool is_choice_of_bits(LLVMValueRef at)
{
    if (!ir_is_operation(at, LLVMOr))
        return false;
    LLVMValueRef left = LLVMGetOperand(at, 0), right = LLVMGetOperand(at, 1);
    if (!ir_is_operation(left, LLVMAnd) || !ir_is_operation(right, LLVMAnd))
        return false;
    for (unsigned i = 0; i < 2; i++)
        for (unsigned k = 0; k < 2; k++) {
            LLVMValueRef one = LLVMGetOperand(left, i), other = LLVMGetOperand(right, k);
            if (is_complement(one, other) || is_complement(other, one))
                return true;
        }
    return false;
}

/* Such a choice is one instruction, and hashes are full of them. Its halves share no bit, so
 * `reassociate` would add them, and part them among the terms of the sum around. It leaves an
 * exclusive or alone, which has the same value here. */
static void keep_choices_whole(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        if (!is_choice_of_bits(at))
            continue;
        LLVMValueRef left = LLVMGetOperand(at, 0), right = LLVMGetOperand(at, 1);
        ir_replace(at, LLVMBuildXor(ir_before(at), left, right, ""));
    }
}

void nvptx_steer_optimiser(const char *pass, LLVMValueRef function)
{
    if (clp_equal(pass, "reassociate"))
        keep_choices_whole(function);
}

/* The registers of a work-item hold 1,020 bytes, of which an array may take about half. */
enum { MOST_ARRAY_BYTES = 512 };
/* What a loop may grow to, in order to get an array into registers. */
enum { MOST_INSTRUCTIONS = 4000 };
/* How many operations may lie between a loop's counter and an index. */
enum { INDEX_DEPTH = 5 };

/* Whether arithmetic leads from a phi of the loop's header, such as its counter, to `value`. */
static bool follows_counter(const seam_loop *loop, LLVMValueRef value, unsigned depth)
{
    if (LLVMIsAPHINode(value))
        return LLVMGetInstructionParent(value) == seam_loop_header(loop);
    if (depth == 0 || (!LLVMIsABinaryOperator(value) && !LLVMIsACastInst(value)))
        return false;
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        if (follows_counter(loop, LLVMGetOperand(value, i), depth - 1))
            return true;
    return false;
}

static bool is_in_small_array(LLVMValueRef address)
{
    while (LLVMIsAGetElementPtrInst(address))
        address = LLVMGetOperand(address, IR_GEP_POINTER);
    if (!LLVMIsAAllocaInst(address))
        return false;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(address));
    return LLVMABISizeOfType(layout, LLVMGetAllocatedType(address)) <= MOST_ARRAY_BYTES;
}

static bool indexes_array(const seam_loop *loop, LLVMValueRef at)
{
    if (!LLVMIsAGetElementPtrInst(at) || !is_in_small_array(at))
        return false;
    for (unsigned i = IR_GEP_FIRST_INDEX; i < ir_operand_count(at); i++)
        if (follows_counter(loop, LLVMGetOperand(at, i), INDEX_DEPTH))
            return true;
    return false;
}

static bool walks_array(const seam_loop *loop)
{
    for (size_t i = 0; seam_loop_block(loop, i); i++)
        FOR_INSTRUCTIONS (at, seam_loop_block(loop, i))
            if (indexes_array(loop, at))
                return true;
    return false;
}

static bool has_hint(const seam_loop *loop)
{
    loop_hint hint = loop_hint_of(loop);
    return hint.keep_rolled || hint.has_pragma || hint.count;
}

/* A private array is in memory unless all its indexes are constants. So a loop that walks over one
 * is worth unrolling in full, at many times the size that LLVM would allow. */
static void unroll_over_array(const seam_pass *pass)
{
    if (has_hint(pass->loop) || !walks_array(pass->loop))
        return;
    bool is_exact;
    uint64_t trips = seam_loop_trips(seam_pass_loops(pass), pass->loop, &is_exact);
    if (is_exact && trips > 1 && trips * seam_loop_size(pass->loop) <= MOST_INSTRUCTIONS)
        loop_suggest_unroll_count(pass->loop, trips);
}

/* LLVM would unroll a loop of unknown count in part, with a second loop for the remaining rounds.
 * ptxas knows a late count, and unrolls as that deserves, but only if it gets the plain loop. */
static void leave_late_loop(const seam_loop_tree *tree, seam_loop *loop)
{
    if (seam_loop_is_counted_by(tree, loop, nvptx_is_late))
        loop_forbid_remainder(loop);
}

/* LLVM unrolls a loop of known count by a number that divides the count, if it finds one. So a
 * small loop of 2,042 rounds would get two copies, where one of unknown count gets eight. */
static void unroll_odd_count(const seam_loop_tree *tree, seam_loop *loop)
{
    enum { COPIES = 8, ENOUGH_COPIES = 4, MOST_SIZE = 32, LEAST_TRIPS = 128 };
    if (seam_loop_child(tree, loop, 0) || seam_loop_size(loop) > MOST_SIZE || has_hint(loop) ||
        convergence_loop_is_collective(loop))
        return;
    bool is_exact;
    unsigned trips = seam_loop_trips(tree, loop, &is_exact);
    if (!is_exact || trips < LEAST_TRIPS)
        return;
    for (unsigned copies = ENOUGH_COPIES; copies <= COPIES; copies++)
        if (trips % copies == 0)
            return;
    loop_suggest_unroll_count(loop, COPIES);
}

static void hint_last_unroller(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    (void)user;
    leave_late_loop(tree, loop);
    unroll_odd_count(tree, loop);
}

bool nvptx_is_left_to_ptxas(const seam_loop *loop)
{
    return loop_hint_of(loop).forbids_remainder && !loop_hint_of(loop).keep_rolled;
}

void nvptx_hint_loops(const seam_pass *pass)
{
    if (pass->loop && clp_equal(pass->name, "loop-unroll-full"))
        unroll_over_array(pass);
    if (clp_equal(pass->name, "loop-unroll"))
        loop_visit(seam_pass_loops(pass), NULL, hint_last_unroller, NULL);
}
