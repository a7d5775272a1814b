#include "optimise/late_loops.h"

#include "link/spec_constants.h"
#include "optimise/loop_hints.h"

/* Two such loops in a nest are most often a filter's square. */
enum { ROUNDS_ALONE = 16, ROUNDS_IN_NEST = 5, MOST_INSTRUCTIONS = 1000 };

static bool is_late(LLVMValueRef value)
{
    return LLVMIsACallInst(value) && ir_callee(value) && spec_is_late_function(ir_callee(value));
}

static bool is_wanted(const seam_loop_tree *tree, const seam_loop *loop)
{
    return loop && !loop_hint_of(loop).keep_rolled && seam_loop_is_counted_by(tree, loop, is_late);
}

/* Notes the header and the rounds of each loop that holds no loop of another kind. */
static void note_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    const seam_loop *inner = seam_loop_child(tree, loop, 0);
    if (!is_wanted(tree, loop) ||
        (inner && (!is_wanted(tree, inner) || seam_loop_child(tree, inner, 0) ||
                   seam_loop_child(tree, loop, 1))))
        return;
    LLVMValueRef header = LLVMBasicBlockAsValue(seam_loop_header(loop));
    bool is_in_nest = inner || is_wanted(tree, seam_loop_parent(loop));
    ir_push(user, header);
    ir_push(user, ir_i32(LLVMGetTypeContext(LLVMTypeOf(header)),
                         is_in_nest ? ROUNDS_IN_NEST : ROUNDS_ALONE));
}

void pass_peel_late_loops(LLVMModuleRef module)
{
    bool has_late = false;
    ir_values found = {0};
    FOR_FUNCTIONS (function, module)
        has_late |= spec_is_late_function(function);
    FOR_FUNCTIONS (function, module)
        if (has_late)
            loop_visit_function(function, note_loop, &found);
    for (size_t i = 0; i < found.count; i += 2)
        seam_loop_peel(LLVMValueAsBasicBlock(found.items[i]),
                       (unsigned)LLVMConstIntGetZExtValue(found.items[i + 1]), MOST_INSTRUCTIONS);
    if (found.count)
        ir_run_passes(module, "function(instsimplify,early-cse)");
    ir_values_free(&found);
}
