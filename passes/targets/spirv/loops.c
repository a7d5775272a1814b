/* Carries unroll hints into valid OpLoopMerge instructions.
 *
 * Translator 15 writes the instruction several times, in the latch, or with one merge block for
 * two loops. So each hinted loop gets a number, and its blocks get names that list their roles:
 * "clpipe.loop k0 c0" is the header (k: keep rolled, u: unroll) and continue target of loop 0, and
 * "clpipe.loop m0" its merge block. */
#include "optimise/loop_hints.h"
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>
#include <string.h>

#define ROLES "clpipe.loop"

/* Branches stand for their blocks, which splitting may change. */
typedef struct {
    LLVMBasicBlockRef header;
    LLVMValueRef latch, exit; /* `exit` is NULL in an endless loop */
    unsigned exit_index;
    bool keep_rolled;
} hinted_loop;

typedef struct {
    hinted_loop *items;
    size_t count, capacity;
} hinted_loops;

static void collect_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    hinted_loops *loops = user;
    loop_hint hint = loop_hint_of(loop);
    (void)tree;
    /* SPIR-V has no count before 1.4, and a plain Unroll would ask for more than was written. */
    if (!hint.keep_rolled && (!hint.has_pragma || hint.count))
        return;
    hinted_loop found = {.header = seam_loop_header(loop), .keep_rolled = hint.keep_rolled};
    LLVMBasicBlockRef block;
    for (size_t b = 0; (block = seam_loop_block(loop, b)); b++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            if (LLVMGetSuccessor(branch, i) == found.header)
                found.latch = branch;
            if (!seam_loop_contains(loop, LLVMGetSuccessor(branch, i)) &&
                (!found.exit || found.latch == branch)) {
                found.exit = branch;
                found.exit_index = i;
            }
        }
    }
    clp_reserve(&loops->items, &loops->capacity, loops->count + 1, sizeof found);
    loops->items[loops->count++] = found;
}

static void add_role(LLVMBasicBlockRef block, char role, size_t number)
{
    const char *old = LLVMGetBasicBlockName(block);
    clp_buf name = {0};
    clp_buf_printf(&name, "%s %c%zu", old && clp_starts_with(old, ROLES) ? old : ROLES, role,
                   number);
    ir_set_name(LLVMBasicBlockAsValue(block), name.data);
    clp_buf_free(&name);
}

/* No two loops may share a merge block, so each gets a new one on an edge that leaves it. */
static LLVMBasicBlockRef make_merge_block(const hinted_loop *loop)
{
    if (loop->exit)
        return seam_split_edges(LLVMGetInstructionParent(loop->exit),
                                LLVMGetSuccessor(loop->exit, loop->exit_index));
    LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(
        LLVMGetTypeContext(LLVMTypeOf(loop->latch)), LLVMGetBasicBlockParent(loop->header), "");
    LLVMBuildUnreachable(ir_at_end(block));
    return block;
}

static void name_function(LLVMValueRef function, hinted_loops *loops)
{
    size_t first = loops->count;
    loop_visit_function(function, collect_loop, loops);
    for (size_t i = first; i < loops->count; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(loops->items[i].header);
        if (LLVMIsASwitchInst(branch)) /* OpLoopMerge must stand before a plain branch */
            seam_split_block(branch);
    }
    for (size_t i = first; i < loops->count; i++)
        if (loops->items[i].exit)
            add_role(make_merge_block(&loops->items[i]), 'm', i);
    if (loops->count > first)
        seam_order_blocks(function);
    for (size_t i = first; i < loops->count; i++) {
        const hinted_loop *loop = &loops->items[i];
        add_role(loop->header, loop->keep_rolled ? 'k' : 'u', i);
        add_role(LLVMGetInstructionParent(loop->latch), 'c', i);
        if (!loop->exit) /* after the ordering, which deletes unreachable blocks */
            add_role(make_merge_block(loop), 'm', i);
    }
}

void spirv_name_loops(LLVMModuleRef module)
{
    unsigned loop_kind = LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), "llvm.loop", 9);
    hinted_loops loops = {0};
    FOR_FUNCTIONS (function, module) {
        name_function(function, &loops);
        FOR_BLOCKS (block, function)
            LLVMSetMetadata(LLVMGetBasicBlockTerminator(block), loop_kind, NULL);
    }
    free(loops.items);
}

typedef struct {
    uint32_t merge, continue_target, control;
} loop_merge;

/* `loop_of` gives each header's loop number, plus one. */
static void read_roles(const char *roles, uint32_t block, loop_merge *merges, uint32_t *loop_of,
                       uint32_t bound)
{
    while (roles[0] == ' ' && roles[1]) {
        char role = roles[1], *end;
        unsigned long number = strtoul(roles + 2, &end, 10);
        if (number >= bound)
            return;
        if (role == 'm') {
            merges[number].merge = block;
        } else if (role == 'c') {
            merges[number].continue_target = block;
        } else {
            merges[number].control =
                role == 'k' ? SpvLoopControlDontUnrollMask : SpvLoopControlUnrollMask;
            loop_of[block] = (uint32_t)number + 1;
        }
        roles = end;
    }
}

void spirv_place_loop_merges(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    if (!clp_span_find(module, ROLES))
        return;
    uint32_t bound = words_bound(module), current = 0;
    loop_merge *merges = clp_zalloc(bound, sizeof *merges);
    uint32_t *loop_of = clp_zalloc(bound, sizeof *loop_of);
    clp_buf out = words_begin(module);
    FOR_WORDS (op, module) {
        const char *roles =
            op.opcode == SpvOpName ? clp_after(clp_spirv_string(op, 2), ROLES) : NULL;
        if (roles) {
            read_roles(roles, clp_spirv_word(op, 1), merges, loop_of, bound);
            continue;
        }
        if (op.opcode == SpvOpLabel)
            current = loop_of[clp_spirv_word(op, 1)];
        if (current && (op.opcode == SpvOpBranch || op.opcode == SpvOpBranchConditional)) {
            words_start(&out, SpvOpLoopMerge, 4);
            clp_buf_add(&out, &merges[current - 1], sizeof *merges);
        }
        words_copy(&out, op);
    }
    words_finish(words, &out);
    free(merges);
    free(loop_of);
}
