/* LLVM widens an int with zeros once it knows that the int is not negative. A driver's vectoriser
 * no longer knows that. It must then allow for a wrap between neighbouring work-items, and gathers
 * what it could have loaded as one vector. So an index gets its sign back:
 *
 *   %i = add nsw i32 %id, -64;  zext i32 %i to i64   becomes   sext i32 %i to i64 */
#include "ir/index_uses.h"
#include "seam/loops.h"
#include "targets/spir/expand.h"

void pass_sign_indexes(LLVMValueRef function)
{
    enum { INT_BITS = 32 };
    seam_loop_tree *tree = NULL;
    FOR_BODY_DELETING (at, function) {
        if (!LLVMIsAZExtInst(at) || ir_is_vector(LLVMTypeOf(at)))
            continue;
        LLVMValueRef index = LLVMGetOperand(at, 0);
        if (ir_int_bits(LLVMTypeOf(index)) != INT_BITS || !ir_is_only_index(at))
            continue;
        if (!tree)
            tree = seam_loop_tree_new(function);
        if (seam_is_never_negative(tree, index, at))
            ir_replace(at, LLVMBuildSExt(ir_before(at), index, LLVMTypeOf(at), ""));
    }
    seam_loop_tree_free(tree);
}
