/* Carries unroll hints into valid OpLoopMerge instructions. Such an instruction stands in a loop's
 * header, and names the block after the loop (its merge block) and the latch (its continue target).
 *
 * Translator 15 writes the instruction several times, in the latch, or with one merge block for
 * two loops. So the writer never sees a hint. Each hinted loop gets a number, and its blocks get
 * names that list their roles: "clpipe.loop k0 c0" is the header and the continue target of loop 0,
 * and "clpipe.loop m0" its merge block. The names come out as OpName, from which the instructions
 * are made. */
#include "ir/metadata.h"
#include "optimise/loop_hints.h"
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>
#include <string.h>

#define ROLES "clpipe.loop"

/* The letters of the roles. */
enum { ROLLED_HEADER = 'k', UNROLLED_HEADER = 'u', CONTINUE_TARGET = 'c', MERGE_BLOCK = 'm' };

/* The latch and the exit are kept as branches, since splitting may move them to other blocks. */
typedef struct {
    LLVMBasicBlockRef header;
    LLVMValueRef latch;  /* a branch back to the header */
    LLVMValueRef exit;   /* a branch that leaves the loop; NULL in an endless loop */
    unsigned exit_index; /* of the successor of `exit` that is outside */
    bool keep_rolled;
} hinted_loop;

typedef struct {
    hinted_loop *items;
    size_t count, capacity;
} hinted_loops;

/* Notes whether a branch in the loop is its latch or an exit. An exit from the latch is preferred
 * to the first that was found. */
static void note_branch(seam_loop *loop, LLVMValueRef branch, hinted_loop *found)
{
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i);
        if (successor == found->header)
            found->latch = branch;
        if (!seam_loop_contains(loop, successor) && (!found->exit || found->latch == branch)) {
            found->exit = branch;
            found->exit_index = i;
        }
    }
}

static void collect_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    hinted_loops *loops = user;
    loop_hint hint = loop_hint_of(loop);
    (void)tree;
    /* A hint with a count is dropped. SPIR-V has no count before 1.4, and a plain Unroll would ask
     * for more than was written. */
    bool unrolls_fully = hint.has_pragma && !hint.count;
    if (!hint.keep_rolled && !unrolls_fully)
        return;
    hinted_loop found = {.header = seam_loop_header(loop), .keep_rolled = hint.keep_rolled};
    for (size_t i = 0; seam_loop_block(loop, i); i++)
        note_branch(loop, LLVMGetBasicBlockTerminator(seam_loop_block(loop, i)), &found);
    CLP_ASSERT(found.latch);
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

/* No two loops may share a merge block, so each gets a new block on an edge that leaves it. An
 * endless loop gets a block that nothing reaches. */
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

/* Adds the function's hinted loops to `loops`, where a loop's index is its number. */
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
            add_role(make_merge_block(&loops->items[i]), MERGE_BLOCK, i);
    if (loops->count > first)
        seam_order_blocks(function);
    for (size_t i = first; i < loops->count; i++) {
        const hinted_loop *loop = &loops->items[i];
        add_role(loop->header, loop->keep_rolled ? ROLLED_HEADER : UNROLLED_HEADER, i);
        add_role(LLVMGetInstructionParent(loop->latch), CONTINUE_TARGET, i);
        if (!loop->exit) /* after the ordering, which deletes unreachable blocks */
            add_role(make_merge_block(loop), MERGE_BLOCK, i);
    }
}

void spirv_name_loops(LLVMModuleRef module)
{
    unsigned loop_kind = md_kind(LLVMGetModuleContext(module), "llvm.loop");
    hinted_loops loops = {0};
    FOR_FUNCTIONS (function, module) {
        name_function(function, &loops);
        FOR_BLOCKS (block, function)
            LLVMSetMetadata(LLVMGetBasicBlockTerminator(block), loop_kind, NULL);
    }
    free(loops.items);
}

/* The operands of an OpLoopMerge. */
typedef struct {
    uint32_t merge, continue_target, control;
} loop_merge;

/* What the names of blocks have told. Each array has `bound` items. */
typedef struct {
    loop_merge *merges;  /* by the loop's number */
    loop_merge **headed; /* by a block's id: the loop whose header it is, or NULL */
    uint32_t bound;
} loop_table;

/* `roles` is the rest of the block's name, such as " k0 c0". */
static void read_roles(const char *roles, uint32_t block, loop_table *table)
{
    while (roles[0] == ' ' && roles[1]) {
        char role = roles[1], *end;
        unsigned long number = strtoul(roles + 2, &end, 10);
        if (number >= table->bound)
            return;
        loop_merge *loop = &table->merges[number];
        if (role == MERGE_BLOCK) {
            loop->merge = block;
        } else if (role == CONTINUE_TARGET) {
            loop->continue_target = block;
        } else {
            loop->control =
                role == ROLLED_HEADER ? SpvLoopControlDontUnrollMask : SpvLoopControlUnrollMask;
            table->headed[block] = loop;
        }
        roles = end;
    }
}

void spirv_place_loop_merges(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    if (!clp_span_find(module, ROLES))
        return;
    uint32_t bound = words_bound(module);
    loop_table table = {.merges = clp_zalloc(bound, sizeof(loop_merge)),
                        .headed = clp_zalloc(bound, sizeof(loop_merge *)),
                        .bound = bound};
    const loop_merge *loop = NULL; /* whose header is being copied */
    clp_buf out = words_begin(module);
    FOR_WORDS (op, module) {
        /* All names come before the code, so the table is whole when the first block starts. */
        if (op.opcode == SpvOpName && clp_starts_with(clp_spirv_string(op, 2), ROLES)) {
            read_roles(clp_spirv_string(op, 2) + strlen(ROLES), clp_spirv_word(op, 1), &table);
            continue;
        }
        if (op.opcode == SpvOpLabel)
            loop = table.headed[clp_spirv_word(op, 1)];
        if (loop && (op.opcode == SpvOpBranch || op.opcode == SpvOpBranchConditional))
            words_write(&out, SpvOpLoopMerge, 3,
                        (uint32_t[]){loop->merge, loop->continue_target, loop->control});
        words_copy(&out, op);
    }
    words_finish(words, &out);
    free(table.merges);
    free(table.headed);
}
