#include "optimise/late_loops.h"

#include "link/spec_constants.h"
#include "optimise/loop_hints.h"

#include <stdlib.h>

/* How many rounds are peeled. A nest of two such loops most often goes over a filter's square, and
 * its size grows with the product of their rounds. */
enum { ROUNDS_ALONE = 16, ROUNDS_IN_NEST = 5 };
/* What the peeled rounds of one loop may add. */
enum { MOST_INSTRUCTIONS = 1000 };

typedef struct {
    LLVMBasicBlockRef header;
    unsigned rounds;
} peeling;

/* Peeling changes blocks, so all loops are chosen before the first is peeled. */
typedef struct {
    peeling *items;
    size_t count, capacity;
} peelings;

static bool is_late(LLVMValueRef value)
{
    return LLVMIsACallInst(value) && ir_callee(value) && spec_is_late_function(ir_callee(value));
}

static bool is_wanted(const seam_loop_tree *tree, const seam_loop *loop)
{
    return loop && !loop_hint_of(loop).keep_rolled && seam_loop_is_counted_by(tree, loop, is_late);
}

/* Whether the loop is innermost, or holds just one loop, which is wanted and innermost. */
static bool has_simple_inside(const seam_loop_tree *tree, const seam_loop *loop)
{
    const seam_loop *inner = seam_loop_child(tree, loop, 0);
    if (!inner)
        return true;
    return is_wanted(tree, inner) && !seam_loop_child(tree, inner, 0) &&
           !seam_loop_child(tree, loop, 1);
}

static void choose_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    peelings *chosen = user;
    if (!is_wanted(tree, loop) || !has_simple_inside(tree, loop))
        return;
    bool is_in_nest = seam_loop_child(tree, loop, 0) || is_wanted(tree, seam_loop_parent(loop));
    if (!clp_reserve(&chosen->items, &chosen->capacity, chosen->count + 1, sizeof *chosen->items))
        return;
    chosen->items[chosen->count] =
        (peeling){seam_loop_header(loop), is_in_nest ? ROUNDS_IN_NEST : ROUNDS_ALONE};
    chosen->count++;
}

static bool has_late_constants(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (spec_is_late_function(function))
            return true;
    return false;
}

void pass_peel_late_loops(LLVMModuleRef module)
{
    if (!has_late_constants(module))
        return;
    peelings chosen = {0};
    FOR_FUNCTIONS (function, module)
        loop_visit_function(function, choose_loop, &chosen);
    for (size_t i = 0; i < chosen.count; i++)
        seam_loop_peel(chosen.items[i].header, chosen.items[i].rounds, MOST_INSTRUCTIONS);
    if (chosen.count)
        ir_run_passes(module, "function(instsimplify,early-cse)");
    free(chosen.items);
}
