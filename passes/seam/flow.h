/* A function's control flow as a whole: which blocks every path passes, and which loop each block
 * is in. */
#ifndef SEAM_FLOW_H
#define SEAM_FLOW_H

#include "seam/loops.h"

LLVM_C_EXTERN_C_BEGIN

/* The analyses of a function whose blocks are all reachable. Changing its blocks makes them stale.
 */
typedef struct seam_flow seam_flow;

seam_flow *seam_flow_new(LLVMValueRef function);
void seam_flow_free(seam_flow *flow);

/* The last block that every path to `block` passes, or NULL for the first block. */
LLVMBasicBlockRef seam_flow_dominator(const seam_flow *flow, LLVMBasicBlockRef block);
/* The first block after `block` that every path from it passes, or NULL if there is none. */
LLVMBasicBlockRef seam_flow_postdominator(const seam_flow *flow, LLVMBasicBlockRef block);
/* Whether every path to `instruction` passes `value` first. That holds for any value that is no
 * instruction. */
bool seam_flow_dominates(const seam_flow *flow, LLVMValueRef value, LLVMValueRef instruction);
/* Whether every path from `block` to the function's end passes `later`, which may be the same. */
bool seam_flow_leads_to(const seam_flow *flow, LLVMBasicBlockRef block, LLVMBasicBlockRef later);
/* The innermost loop that has the block, or NULL. */
seam_loop *seam_flow_loop(const seam_flow *flow, LLVMBasicBlockRef block);

/* Copies `first`, which must have no phi, and all blocks that it leads to, and returns the copy of
 * `first`. Each of the `instructions`, which are in those blocks, is exchanged for its copy. */
LLVMBasicBlockRef seam_copy_blocks(LLVMBasicBlockRef first, LLVMValueRef *instructions,
                                   size_t count);

LLVM_C_EXTERN_C_END

#endif
