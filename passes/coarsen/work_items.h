/* Makes the work-item functions of a coarsened kernel answer as they do in the undivided launch.
 *
 * The divided launch keeps the offset and the group size, and its groups are whole. With a factor
 * of 4, a global size of 1024 and no offset, work-item 5 stands for these:
 *
 *     GRID_APART     5, 261, 517, 773
 *     NEIGHBOURS     20, 21, 22, 23 */
#ifndef PASSES_COARSEN_WORK_ITEMS_H
#define PASSES_COARSEN_WORK_ITEMS_H

#include "optimise/known_sizes.h"

typedef enum {
    GRID_APART,
    NEIGHBOURS,
    /* Neighbours that run in step only if the offset is a multiple of the factor. The optimiser
     * then knows that the first one's id is such a multiple too, as a vector's address needs. */
    ALIGNED_NEIGHBOURS,
} copy_layout;

typedef struct {
    unsigned dimension, factor;
    copy_layout layout;
} copy_plan;

/* Two instructions at the kernel's start, which stand for values that copies.c fills in. */
typedef struct {
    LLVMValueRef number;     /* of the copy, from 0 */
    LLVMValueRef is_in_step; /* whether the copies run in step */
} copy_marks;

/* Whether the function is a builtin such as get_global_id, whose answer coarsening may change. */
bool work_items_is_function(LLVMValueRef function);
/* Leaves only calls that ask about one constant dimension, in place of those that take a variable
 * or give a linear id. */
void work_items_spell_out(LLVMValueRef kernel);
/* The kernel's calls that give an id in that dimension. The caller frees the list. */
ir_values work_items_ids(LLVMValueRef kernel, unsigned dimension);

/* Whether ALIGNED_NEIGHBOURS would tell the optimiser more than NEIGHBOURS does. */
bool copy_plan_needs_test(const copy_plan *plan, const known_sizes *sizes);
/* Builds the test that the offset suits ALIGNED_NEIGHBOURS. */
LLVMValueRef work_items_test_offset(LLVMBuilderRef b, const copy_plan *plan);
/* Builds a test that holds for every work-item, and that a compiler takes to differ between them.
 */
LLVMValueRef work_items_varying_truth(LLVMBuilderRef b);
/* Replaces the kernel's calls with the answers for the copy that the marks stand for. */
copy_marks work_items_answer_for_copy(LLVMValueRef kernel, const copy_plan *plan);

#endif
