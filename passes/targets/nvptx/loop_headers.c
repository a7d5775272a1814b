/* ptxas 13.0 threads a branch through a loop's header that tests the same condition:
 *
 *     if (lead) ...;
 *     for (;;) { if (lead) ...; barrier(...); ... }
 *
 * The warp then no longer joins before the barrier, while ptxas still takes it that it does, and
 * keeps one counter for all its lanes. It threads nothing through a warp's own barrier. */
#include "optimise/convergence.h"
#include "optimise/loop_hints.h"
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

/* Clang calls all inline PTX convergent, and hot loops are full of it. */
static bool has_collective_call(LLVMBasicBlockRef block)
{
    FOR_INSTRUCTIONS (at, block)
        if (ir_callee(at) && convergence_is_collective(ir_callee(at)))
            return true;
    return false;
}

/* The lanes that are together anyway wait for each other, which changes nothing. */
static void pin(LLVMBasicBlockRef block)
{
    static const char text[] = "{ .reg .b32 lanes; activemask.b32 lanes; bar.warp.sync lanes; }";
    LLVMBuilderRef b = ir_before(LLVMGetBasicBlockTerminator(block));
    ir_add_attribute(nvptx_statement(b, text), "convergent");
}

static void pin_header(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    (void)user, (void)tree;
    LLVMBasicBlockRef block;
    bool is_collective = false;
    for (size_t i = 0; !is_collective && (block = seam_loop_block(loop, i)); i++)
        is_collective = has_collective_call(block);
    if (is_collective && !has_collective_call(seam_loop_header(loop)))
        pin(seam_loop_header(loop));
}

void nvptx_pin_loop_headers(LLVMModuleRef module)
{
    if (!convergence_mark(module, false))
        return;
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function) && convergence_is_collective(function))
            loop_visit_function(function, pin_header, NULL);
}
