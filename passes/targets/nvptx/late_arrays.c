/* Keeps a small private array in registers, though late constants bound the loops over it. That
 * needs constant indexes before ptxas has the code, since it leaves an array in memory if any loop
 * remains around its accesses.
 *
 * A loop that walks over an array cannot have more rounds than the array has elements. So this pass
 * writes out that many, each with its test, and lets a late index choose among all the elements.
 * ptxas folds the tests and the choices.
 *
 *     for (i = 0; i < N; i++) w[i] = ...   =>   w[0] = ...; if (N > 1) { w[1] = ...; if ... }
 *     w[R]                                 =>   R == 0 ? w[0] : R == 1 ? w[1] : ... */
#include "optimise/convergence.h"
#include "optimise/loop_hints.h"
#include "seam/flow.h"
#include "seam/indexes.h"
#include "targets/nvptx/speed.h"

#include <stdlib.h>

enum { MOST_ELEMENTS = 64 };
/* What the rounds that are written out may add to one function. */
enum { MOST_INSTRUCTIONS = 6000 };

/* The search for a loop to write out. `header` and `rounds` tell of the one that it has found. */
typedef struct {
    seam_flow *flow;
    uint64_t budget; /* in instructions */
    LLVMBasicBlockRef header;
    uint64_t rounds;
} search;

static LLVMTargetDataRef layout_of(LLVMValueRef at)
{
    return LLVMGetModuleDataLayout(ir_module_of(at));
}

/* The size of a private variable, or 0 for any other value. */
static uint64_t variable_bytes(LLVMValueRef value)
{
    if (!LLVMIsAAllocaInst(value))
        return 0;
    return LLVMABISizeOfType(layout_of(value), LLVMGetAllocatedType(value));
}

/* The most times that an instruction of the loop can run without leaving a private array, or 0 if
 * it does not walk over one. */
static uint64_t most_accesses(const seam_loop_tree *tree, const seam_loop *loop, LLVMValueRef at)
{
    seam_indexed parts;
    const seam_term *start, *step;
    int32_t bytes;
    if (!ir_accessed_address(at) || !seam_index_in_bytes(tree, ir_accessed_address(at), &parts) ||
        !seam_term_walks(tree, parts.index, loop, &start, &step) ||
        !seam_term_is_constant(step, &bytes))
        return 0;
    uint64_t length = (uint64_t)llabs(bytes);
    return (variable_bytes(parts.array) + length - 1) / length;
}

/* A round that leaves the loop early may not reach the access, and so counts besides. */
static uint64_t most_rounds(const search *s, const seam_loop_tree *tree, const seam_loop *loop)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(seam_loop_latch(loop));
    for (size_t i = 0; seam_loop_block(loop, i); i++)
        FOR_INSTRUCTIONS (at, seam_loop_block(loop, i)) {
            uint64_t count = most_accesses(tree, loop, at);
            if (count && count <= MOST_ELEMENTS && seam_flow_dominates(s->flow, at, end))
                return count + 1;
        }
    return 0;
}

static void consider_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    search *s = user;
    if (s->header || !seam_loop_latch(loop) || !nvptx_is_left_to_ptxas(loop) ||
        convergence_loop_is_collective(loop))
        return;
    s->rounds = most_rounds(s, tree, loop);
    uint64_t growth = s->rounds * (seam_loop_size(loop) + 1);
    if (s->rounds && growth <= s->budget) {
        s->budget -= growth;
        s->header = seam_loop_header(loop);
    }
}

/* Writes out one loop, inner ones first. Returns false if none is left that can be. */
static bool write_out_loop(LLVMValueRef function, search *s)
{
    s->header = NULL;
    s->flow = seam_flow_new(function);
    loop_visit_function(function, consider_loop, s);
    seam_flow_free(s->flow);
    if (!s->header || seam_loop_peel(s->header, (unsigned)s->rounds, SIZE_MAX) < s->rounds)
        return false;
    seam_mark_unreachable(s->header);
    seam_order_blocks(function);
    return true;
}

/* Replaces an access at `offset` bytes into the array with one of each element. */
static void choose_among_elements(LLVMValueRef at, LLVMValueRef array, LLVMValueRef offset,
                                  unsigned element_bytes)
{
    LLVMBuilderRef b = ir_before(at);
    LLVMTypeRef type = ir_accessed_type(at);
    LLVMValueRef chosen = NULL;
    for (unsigned place = 0; place < variable_bytes(array); place += element_bytes) {
        LLVMValueRef address = ir_address(b, array, place, type);
        LLVMValueRef element = LLVMBuildLoad2(b, type, address, "");
        LLVMValueRef is_it =
            LLVMBuildICmp(b, LLVMIntEQ, offset, ir_int(LLVMTypeOf(offset), place), "");
        if (LLVMIsALoadInst(at)) {
            chosen = chosen ? ir_select(b, is_it, element, chosen) : element;
        } else {
            LLVMValueRef value = LLVMGetOperand(at, IR_STORE_VALUE);
            LLVMBuildStore(b, ir_select(b, is_it, value, element), address);
        }
    }
    ir_replace(at, chosen);
}

/* The size of the elements that the access chooses among, or 0 if it should stay. Its alignment
 * shows that it meets a whole one. */
static unsigned element_bytes_of(LLVMValueRef at, LLVMValueRef array)
{
    uint64_t bytes = LLVMABISizeOfType(layout_of(at), ir_accessed_type(at));
    uint64_t size = variable_bytes(array);
    if (!size || !bytes || LLVMGetVolatile(at) || ir_is_aggregate(ir_accessed_type(at)))
        return 0;
    bool is_whole = LLVMGetAlignment(at) >= bytes && LLVMGetAlignment(array) >= bytes;
    return is_whole && size % bytes == 0 && size / bytes <= MOST_ELEMENTS ? (unsigned)bytes : 0;
}

/* Returns whether any access had a late index. */
static bool spread_late_indexes(LLVMValueRef function)
{
    bool has_spread = false;
    seam_loop_tree *tree = seam_loop_tree_new(function);
    FOR_BODY_DELETING (at, function) {
        seam_indexed parts;
        LLVMValueRef address = ir_accessed_address(at);
        if (!address || !seam_index_in_bytes(tree, address, &parts))
            continue;
        unsigned element_bytes = element_bytes_of(at, parts.array);
        if (!element_bytes || seam_term_has_counter(tree, parts.index))
            continue;
        LLVMValueRef offset = seam_term_build(tree, parts.index, at);
        if (offset && nvptx_is_late(offset)) {
            choose_among_elements(at, parts.array, offset, element_bytes);
            has_spread = true;
        }
    }
    seam_loop_tree_free(tree);
    return has_spread;
}

static bool has_array_and_late(LLVMValueRef function)
{
    bool has_array = false, has_late = false;
    FOR_BODY (at, function) {
        has_array |= variable_bytes(at) > 0;
        has_late |= LLVMIsACallInst(at) && nvptx_is_late(at);
    }
    return has_array && has_late;
}

void nvptx_free_late_arrays(LLVMValueRef function)
{
    if (!has_array_and_late(function))
        return;
    seam_order_blocks(function);
    search s = {.budget = MOST_INSTRUCTIONS};
    bool has_changed = false;
    while (write_out_loop(function, &s))
        has_changed = true;
    if (has_changed)
        seam_run_passes(function, "instsimplify");
    has_changed |= spread_late_indexes(function);
    if (has_changed)
        seam_run_passes(function, "sroa,early-cse");
}
