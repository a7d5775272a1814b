/* Lets a small kernel that waits for memory use more registers.
 *
 * With no limit, ptxas keeps such a kernel to 32 registers, at which the GPU holds the most
 * work-items. A load needs a register until its value is used, so few loads of a loop are then in
 * flight together. Given a limit, ptxas uses what that allows, and starts the loads early. At 64, a
 * group of 1,024 work-items still fits.
 *
 * A kernel that needs more than its limit spills, which costs far more than this gains. So only a
 * kernel whose values take well under the limit gets it. */
#include "base/map.h"
#include "optimise/convergence.h"
#include "optimise/loop_hints.h"
#include "seam/flow.h"
#include "targets/nvptx/nvptx.h"
#include "targets/nvptx/speed.h"

#include <stdlib.h>

enum { GRANTED_REGISTERS = 64, MOST_NEEDED_REGISTERS = 40 };
/* The loads of one round that are worth the registers. */
enum { LEAST_LOADS = 4 };

static unsigned count_global_loads(const seam_loop *loop)
{
    unsigned count = 0;
    for (size_t i = 0; seam_loop_block(loop, i); i++)
        FOR_INSTRUCTIONS (at, seam_loop_block(loop, i))
            if (LLVMIsALoadInst(at) && ir_space(ir_accessed_address(at)) == IR_GLOBAL)
                count++;
    return count;
}

/* A loop that is left to ptxas has yet to be unrolled, so one load there stands for several.
 * No load can start early across a barrier. */
static void note_waiting_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    bool *waits = user;
    unsigned least = nvptx_is_left_to_ptxas(loop) ? 1 : LEAST_LOADS;
    if (!seam_loop_child(tree, loop, 0) && count_global_loads(loop) >= least &&
        !convergence_loop_is_collective(loop))
        *waits = true;
}

/* Whether the kernel needs registers that its own values do not show: for a function that it calls,
 * or for an array, which ptxas may yet move into registers. */
static bool has_hidden_needs(LLVMValueRef kernel)
{
    FOR_BODY (at, kernel)
        if (LLVMIsAAllocaInst(at) || (ir_callee(at) && !LLVMGetIntrinsicID(ir_callee(at))))
            return true;
    return false;
}

/* The instructions of a function, numbered in their order. */
typedef struct {
    seam_flow *flow;
    clp_map places;
} numbering;

static size_t place_of(const numbering *all, LLVMValueRef instruction)
{
    size_t place = 0;
    clp_map_get(&all->places, instruction, &place);
    return place;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* The last place at which a value is needed for the sake of one of its users. That is the end of
 * the loops that hold the user and not the value, since their next round needs it again. */
static size_t last_need(const numbering *all, LLVMValueRef value, LLVMValueRef user)
{
    size_t last = place_of(all, user);
    const seam_loop *loop = seam_flow_loop(all->flow, LLVMGetInstructionParent(user));
    for (; loop && !seam_loop_contains(loop, LLVMGetInstructionParent(value));
         loop = seam_loop_parent(loop))
        for (size_t i = 0; seam_loop_block(loop, i); i++)
            last =
                larger(last, place_of(all, LLVMGetBasicBlockTerminator(seam_loop_block(loop, i))));
    return last;
}

/* A phi uses a value at the end of the block that it comes from. */
static size_t end_of_life(const numbering *all, LLVMValueRef value)
{
    size_t end = place_of(all, value);
    FOR_USES (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAPHINode(user)) {
            end = larger(end, last_need(all, value, user));
            continue;
        }
        for (unsigned i = 0; i < LLVMCountIncoming(user); i++) {
            LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i));
            if (LLVMGetIncomingValue(user, i) == value)
                end = larger(end, last_need(all, value, branch));
        }
    }
    return end;
}

/* Tests have registers of their own, and late values become constants. */
static unsigned registers_of(LLVMValueRef value)
{
    enum { REGISTER_BYTES = 4 };
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!LLVMTypeIsSized(type) || ir_int_bits(type) == 1 || nvptx_is_late(value))
        return 0;
    if (ir_is_pointer(type) && ir_space(value) == IR_LOCAL)
        return 1;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(value));
    unsigned bytes = (unsigned)LLVMABISizeOfType(layout, type);
    return (unsigned)larger((bytes + REGISTER_BYTES - 1) / REGISTER_BYTES, ir_lanes(type));
}

/* Estimates the most registers that hold values at one time. Each value is taken to live from its
 * place to its last use. Arguments do not count, since they stay in constant memory. */
static unsigned estimate_registers(LLVMValueRef kernel)
{
    numbering all = {.flow = seam_flow_new(kernel)};
    size_t count = 0;
    FOR_BODY (at, kernel)
        clp_map_put(&all.places, at, count++);
    unsigned *freed = clp_zalloc(count, sizeof *freed); /* at each place */
    unsigned live = 0, most = 0;
    FOR_BODY (at, kernel) {
        unsigned own = registers_of(at);
        freed[end_of_life(&all, at)] += own;
        live += own;
        live -= freed[place_of(&all, at)];
        most = (unsigned)larger(most, live);
    }
    free(freed);
    clp_map_free(&all.places);
    seam_flow_free(all.flow);
    return most;
}

void nvptx_grant_registers(LLVMValueRef function)
{
    if (!ir_is_kernel(function) || nvptx_has_register_limit(function) || has_hidden_needs(function))
        return;
    seam_order_blocks(function);
    bool waits = false;
    loop_visit_function(function, note_waiting_loop, &waits);
    if (waits && estimate_registers(function) <= MOST_NEEDED_REGISTERS)
        nvptx_set_register_limit(function, GRANTED_REGISTERS);
}
