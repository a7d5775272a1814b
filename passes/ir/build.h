/* Building and replacing instructions.
 *
 * The process has one builder, which passes call `b` and never dispose of. Each call of ir_before
 * or ir_at_end moves that builder, also for a caller that still holds it from an earlier call.
 *
 * LLVM's builder folds an operation on constants, so what a function here returns may be a constant
 * and no instruction. */
#ifndef PASSES_IR_BUILD_H
#define PASSES_IR_BUILD_H

#include <llvm-c/Core.h>
#include <stdbool.h>

/* Returns the builder, set to insert before `instruction` and to copy its source location. */
LLVMBuilderRef ir_before(LLVMValueRef instruction);
/* Returns the builder, set to append to `block`, with no source location. */
LLVMBuilderRef ir_at_end(LLVMBasicBlockRef block);
/* The function into which the builder inserts. */
LLVMValueRef ir_function_at(LLVMBuilderRef b);

/* Gives the uses of `instruction` to `value`, and deletes the instruction. `value` may be NULL for
 * an instruction that has no uses. */
void ir_replace(LLVMValueRef instruction, LLVMValueRef value);
/* Builds a call of llvm.fma, which no compiler takes apart. */
LLVMValueRef ir_fma(LLVMBuilderRef b, LLVMValueRef x, LLVMValueRef y, LLVMValueRef addend);
/* Replaces a call that computes a * b + c with such a one. */
void ir_fuse(LLVMValueRef call);
/* The callee for a call that runs `text` as inline assembly. `type` is the call's function type. */
LLVMValueRef ir_inline_assembly(LLVMTypeRef type, const char *text, const char *constraints,
                                bool has_effects);

/* Extracts one lane of a vector. A scalar is returned as it is, whatever the index. */
LLVMValueRef ir_lane(LLVMBuilderRef b, LLVMValueRef vector, unsigned index);
/* Makes a value of `type` from its lanes. For a scalar type, that is lanes[0]. */
LLVMValueRef ir_gather(LLVMBuilderRef b, LLVMTypeRef type, const LLVMValueRef *lanes);
/* Makes a vector that has `scalar` in each of its lanes. */
LLVMValueRef ir_splat(LLVMBuilderRef b, LLVMValueRef scalar, unsigned lanes);
/* Builds a select, or simply returns `yes` or `no` if the condition is a constant. */
LLVMValueRef ir_select(LLVMBuilderRef b, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no);

/* Builds `pointer` plus `offset` bytes, as a pointer to `type`. This works both with the typed
 * pointers of older LLVMs and with opaque ones. */
LLVMValueRef ir_address(LLVMBuilderRef b, LLVMValueRef pointer, unsigned offset, LLVMTypeRef type);
/* For splitting the load or store `access`: these load or store the part that starts `offset` bytes
 * into it. The part is volatile if `access` is, and has the alignment that holds at that offset. */
LLVMValueRef ir_load_part(LLVMBuilderRef b, LLVMValueRef access, unsigned offset, LLVMTypeRef type);
void ir_store_part(LLVMBuilderRef b, LLVMValueRef access, unsigned offset, LLVMValueRef value);

/* A memmove compares its two pointers, which cannot be done if their address spaces differ. For
 * such a call, this builds and returns an equivalent: a memcpy if the spaces cannot overlap, and
 * otherwise a memmove between generic pointers. The caller deletes `move`. For any other call the
 * result is NULL. `generic` and `constant` are the target's numbers for those address spaces. */
LLVMValueRef ir_move_in_one_space(LLVMValueRef move, unsigned generic, unsigned constant);

#endif
