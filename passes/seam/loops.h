/* Loops, of which LLVM-C knows nothing: a function's tree of loops, their trip counts and sizes,
 * the properties in their metadata, and peeling. A *round* is one iteration of a loop. */
#ifndef SEAM_LOOPS_H
#define SEAM_LOOPS_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct seam_loop seam_loop;
/* The analyses of one function. Changing its blocks makes them stale. */
typedef struct seam_loop_tree seam_loop_tree;

seam_loop_tree *seam_loop_tree_new(LLVMValueRef function);
void seam_loop_tree_free(seam_loop_tree *tree);

/* Loop `index` of those directly inside `parent`, or of the outermost ones when `parent` is NULL.
 * NULL past the last. */
seam_loop *seam_loop_child(const seam_loop_tree *tree, const seam_loop *parent, size_t index);
seam_loop *seam_loop_parent(const seam_loop *loop);
LLVMBasicBlockRef seam_loop_header(const seam_loop *loop);
/* The one block that leads into the loop and nowhere else, and the one that leads back to its
 * header. Each is NULL if the loop has no such block. */
LLVMBasicBlockRef seam_loop_preheader(const seam_loop *loop);
LLVMBasicBlockRef seam_loop_latch(const seam_loop *loop);
bool seam_loop_contains(const seam_loop *loop, LLVMBasicBlockRef block);
/* Block `index` of the loop, inner loops included. NULL past the last. */
LLVMBasicBlockRef seam_loop_block(const seam_loop *loop, size_t index);
/* Instructions in the loop and those inside it, debug records aside. */
size_t seam_loop_size(const seam_loop *loop);
/* The most times that the header can run, or 0 when unknown. Sets `*exact` when some exit is
 * taken after a known count, which is what lets a loop be unrolled in full. */
unsigned seam_loop_trips(const seam_loop_tree *tree, const seam_loop *loop, bool *exact);

/* How many bits, with the sign, hold every value that a scalar integer of the function can have. */
unsigned seam_signed_bits(const seam_loop_tree *tree, LLVMValueRef integer);
/* Whether such an integer is known not to be negative wherever the instruction `place` runs. */
bool seam_is_never_negative(const seam_loop_tree *tree, LLVMValueRef integer, LLVMValueRef place);

/* Whether the loop's trip count is computed from one or more values that `is_given` accepts, and
 * otherwise only from constants. */
bool seam_loop_is_counted_by(const seam_loop_tree *tree, const seam_loop *loop,
                             bool (*is_given)(LLVMValueRef));
/* Puts the first `rounds` rounds of the loop that starts at `header` before that loop, or as many
 * as fit in `most_size` instructions. It changes blocks, so no tree of the function may be held.
 * Returns how many it has put there. */
unsigned seam_loop_peel(LLVMBasicBlockRef header, unsigned rounds, size_t most_size);

/* A property is a node of the loop's metadata that starts with its name. NULL when absent. */
LLVMMetadataRef seam_loop_property(const seam_loop *loop, const char *name);
/* Drops the properties whose names start with `prefix`, then adds `property` unless NULL. */
void seam_loop_replace(seam_loop *loop, const char *prefix, LLVMMetadataRef property);
/* The debug location of the loop's start, or NULL. */
LLVMMetadataRef seam_loop_location(const seam_loop *loop);

/* Makes irreducible control flow reducible, and leaves any other function as it is. */
void seam_give_loops_one_entry(LLVMValueRef function);

/* Visits each block whose branch decides, however indirectly, whether one of `blocks` runs. Those
 * are blocks of one function, as values, and there is at least one. */
void seam_each_controlling_block(LLVMValueRef *blocks, size_t count,
                                 void (*visit)(LLVMBasicBlockRef));

LLVM_C_EXTERN_C_END

#endif
