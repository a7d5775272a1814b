#include "optimise/alignment.h"

#include "optimise/loop_hints.h"
#include "optimise/near_addresses.h"
#include "seam/addresses.h"
#include "seam/remarks.h"

#include <stdlib.h>
#include <string.h>

#define ASSUMED_ATTRIBUTE "clpipe-aligned"

/* The sizes of the vectors that are worth making, and of OpenCL's largest type, in bytes. */
enum { SMALLEST_VECTOR = 8, LARGEST_VECTOR = 16, LARGEST_TYPE = 128 };
/* A GPU fetches memory in pieces of 32 bytes. A loop uses a whole one in each round if it then has
 * no more than SMALL_LOOP instructions. Past LARGE_LOOP, it is not unrolled at all. */
enum { SECTOR = 32, SMALL_LOOP = 1000, LARGE_LOOP = 4000 };

void alignment_assume(LLVMValueRef kernel, unsigned index, uint64_t bytes)
{
    enum { FIRST_PARAMETER = 1 }; /* as an index of attributes */
    uint64_t useful = bytes < LARGEST_TYPE ? bytes : LARGEST_TYPE;
    if (useful >= SMALLEST_VECTOR)
        ir_set_text_attribute(kernel, ASSUMED_ATTRIBUTE, "true");
    if (useful <= ir_param_alignment(kernel, index, 1))
        return;
    unsigned kind = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    LLVMRemoveEnumAttributeAtIndex(kernel, FIRST_PARAMETER + index, kind);
    LLVMAddAttributeAtIndex(kernel, FIRST_PARAMETER + index,
                            LLVMCreateEnumAttribute(ir_context_of(kernel), kind, useful));
}

bool alignment_is_assumed(LLVMValueRef function)
{
    return ir_text_attribute(function, ASSUMED_ATTRIBUTE).size > 0;
}

/* The bytes by which the access moves on in each round, if that leaves no gap and fills no vector.
 * Otherwise it is 0. The first round's address must be a multiple of `start_alignment`. */
static uint64_t step_of(const seam_loop_tree *tree, const seam_loop *loop, LLVMValueRef at,
                        uint64_t start_alignment)
{
    LLVMValueRef address = access_address(at);
    if (!address)
        return 0;
    seam_walk walk = seam_address_walk(tree, loop, address);
    uint64_t bytes = access_bytes(at);
    bool walks = walk.step == (long long)bytes && bytes < LARGEST_VECTOR;
    return walks && walk.start_alignment >= start_alignment ? bytes : 0;
}

/* The largest such step in an innermost loop, or 0. */
static uint64_t largest_step(const seam_loop_tree *tree, const seam_loop *loop,
                             uint64_t start_alignment)
{
    uint64_t largest = 0;
    if (seam_loop_child(tree, loop, 0))
        return 0;
    for (size_t i = 0; seam_loop_block(loop, i); i++)
        FOR_INSTRUCTIONS (at, seam_loop_block(loop, i)) {
            uint64_t step = step_of(tree, loop, at, start_alignment);
            largest = step > largest ? step : largest;
        }
    return largest;
}

/* A pragma has its way, and so has a loop that is short enough to be unrolled in full. */
static void hint_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    (void)user;
    loop_hint hint = loop_hint_of(loop);
    uint64_t step = largest_step(tree, loop, SMALLEST_VECTOR);
    if (hint.keep_rolled || hint.has_pragma || !step)
        return;
    uint64_t count = SECTOR / step;
    if (count * seam_loop_size(loop) > SMALL_LOOP)
        count = LARGEST_VECTOR / step;
    if (count * seam_loop_size(loop) <= LARGE_LOOP)
        loop_suggest_unroll_count(loop, count);
}

void alignment_hint_loops(const seam_pass *pass)
{
    if (pass->function && clp_equal(pass->name, "loop-unroll") &&
        alignment_is_assumed(pass->function))
        loop_visit(seam_pass_loops(pass), NULL, hint_loop, NULL);
}

static void note_walk(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    bool *walks = user;
    *walks |= largest_step(tree, loop, 1) != 0;
}

/* Whether an access in the block starts where one of the last few has ended. */
static bool has_neighbours(const seam_loop_tree *tree, LLVMBasicBlockRef block)
{
    enum { REMEMBERED = 8 };
    LLVMValueRef recent[REMEMBERED] = {0};
    size_t count = 0;
    FOR_INSTRUCTIONS (at, block) {
        if (!access_address(at) || access_bytes(at) >= LARGEST_VECTOR)
            continue;
        for (size_t i = 0; i < REMEMBERED && recent[i]; i++) {
            long long distance;
            if (seam_address_distance(tree, recent[i], access_address(at), &distance) &&
                (uint64_t)llabs(distance) == access_bytes(at))
                return true;
        }
        recent[count++ % REMEMBERED] = access_address(at);
    }
    return false;
}

bool alignment_may_gain(LLVMValueRef kernel)
{
    seam_loop_tree *tree = seam_loop_tree_new(kernel);
    bool may_gain = false;
    loop_visit(tree, NULL, note_walk, &may_gain);
    FOR_BLOCKS (block, kernel)
        may_gain = may_gain || has_neighbours(tree, block);
    seam_loop_tree_free(tree);
    return may_gain;
}

static size_t count_accesses(LLVMValueRef function)
{
    size_t count = 0;
    FOR_BODY (at, function)
        if (access_address(at))
            count++;
    return count;
}

void alignment_raise(LLVMValueRef function)
{
    if (!alignment_is_assumed(function))
        return;
    seam_loop_tree *tree = seam_loop_tree_new(function);
    FOR_BODY (at, function) {
        if (!access_address(at))
            continue;
        uint64_t known = seam_address_alignment(tree, access_address(at));
        uint64_t useful = known < LARGEST_VECTOR ? known : LARGEST_VECTOR;
        if (useful > LLVMGetAlignment(at))
            LLVMSetAlignment(at, (unsigned)useful);
    }
    seam_loop_tree_free(tree);
}

void pass_vectorise_aligned(LLVMValueRef function)
{
    if (!alignment_is_assumed(function))
        return;
    alignment_raise(function);
    near_addresses_relate(function);
    size_t before = count_accesses(function);
    seam_run_passes(function, "load-store-vectorizer,dce");
    size_t after = count_accesses(function);

    clp_buf text = {0};
    if (after < before)
        clp_buf_printf(&text, "vectors cut the loads and stores of %s from %zu to %zu",
                       ir_name(function), before, after);
    else
        clp_buf_printf(&text,
                       "no accesses of %s became vectors: that needs neighbours at a known "
                       "multiple of 8 bytes, and so often the length of a row as a constant",
                       ir_name(function));
    seam_remark_on_function(function, VECTORISE_PASS, after >= before, text.data);
    clp_buf_free(&text);
}
