/* A mend is a small pass that keeps one of LLVM's GPU back ends from a fault. It runs before the
 * back end, among the back end's own passes, or on the assembly. Each target has a table of its
 * mends, in its own mends.c. This header has the code that runs such a table, the parts that most
 * mends are made of, and the mends that both targets need. */
#ifndef PASSES_MENDS_H
#define PASSES_MENDS_H

#include "targets/common/target.h"

/* mends.c */

/* Runs a table on the code's module. It skips the rows that this LLVM does not need, that
 * --disable-pass names, or that gpu_write runs. */
bool gpu_run_passes(const target_code *code, const named_pass *mends, clp_buf *error);
/* Fills `out`, which must be empty, with what the back end makes of `module`. The rows that have
 * `precedes` run among the back end's passes, and those that have `edit` run on its assembly. */
bool gpu_write(const target_code *code, LLVMModuleRef module, LLVMCodeGenFileType type,
               const named_pass *mends, clp_buf *out, clp_buf *error);

/* Most faults are wrong guesses about a pair of instructions, and something harmless between the
 * two, a veil, prevents the guess. An operand_rule says whether an operand needs a veil, and an
 * operand_veil builds the value that replaces the operand. */
typedef bool operand_rule(LLVMValueRef instruction, unsigned index);
typedef LLVMValueRef operand_veil(LLVMBuilderRef b, LLVMValueRef value);
/* Veils each operand that the rule accepts. The rule is not asked about phis. */
void gpu_veil_operands(LLVMValueRef function, operand_rule *rule, operand_veil *veil);
/* The weakest veil: it costs nothing, and a back end may look through it in the end. */
operand_veil gpu_freeze;

/* indexes.c. Both mends must precede the back ends' pass of this name. */
#define GPU_OFFSET_PASS "Split GEPs to a variadic base and a constant offset for better CSE"
void gpu_guard_indexes(LLVMValueRef function);
void gpu_guard_differences(LLVMValueRef function);

/* moves.c */
void gpu_move_in_one_space(LLVMValueRef function);
void gpu_expand_moves(LLVMValueRef function);
void gpu_drop_size_goals(LLVMValueRef function);

/* by_value.c */

/* Makes a union keep all its bytes when it is passed or returned. Run it before the optimiser. */
void gpu_pass_unions_whole(LLVMModuleRef module);
typedef bool type_rule(LLVMTargetDataRef layout, LLVMTypeRef type);
/* Passes and returns plain integers in the place of each value that is or holds a type that the
 * rule accepts. */
void gpu_pass_as_integers(LLVMModuleRef module, type_rule *rule);
/* Passes plain integers in the place of each struct that a helper gets in memory (`byval`). */
void gpu_pass_structs_as_integers(LLVMModuleRef module);

#endif
