/* The mends that both of the GPUs' back ends need, and what most mends are made of. Each target has
 * a table of its mends, in its own mends.c. */
#ifndef PASSES_MENDS_H
#define PASSES_MENDS_H

#include "targets/common/target.h"

/* mends.c. Runs a table, but for the rows that are disabled or that gpu_write runs. */
bool gpu_run_passes(const target_code *code, const named_pass *mends, clp_buf *error);
/* mends.c. Fills an empty buffer with what the back end makes of `module`. The other mends run
 * among its passes, or on its assembly. */
bool gpu_write(const target_code *code, LLVMModuleRef module, LLVMCodeGenFileType type,
               const named_pass *mends, clp_buf *out, clp_buf *error);

/* The back ends' pass that `gpu_guard_indexes` and `gpu_guard_differences` must precede. */
#define GPU_OFFSET_PASS "Split GEPs to a variadic base and a constant offset for better CSE"

/* Most faults are wrong guesses about a pair of instructions, and something harmless between the
 * two prevents the guess. A rule tells where, and a veil builds what goes there. */
typedef bool operand_rule(LLVMValueRef instruction, unsigned index);
typedef LLVMValueRef operand_veil(LLVMBuilderRef b, LLVMValueRef value);
/* mends.c. Veils each operand that the rule accepts. It is not asked about phis. */
void gpu_veil_operands(LLVMValueRef function, operand_rule *rule, operand_veil *veil);
/* mends.c. The weakest veil: it costs nothing, and a back end may look through it in the end. */
operand_veil gpu_freeze;

/* indexes.c */
void gpu_guard_indexes(LLVMValueRef function);
void gpu_guard_differences(LLVMValueRef function);

/* moves.c */
void gpu_move_in_one_space(LLVMValueRef function);
void gpu_expand_moves(LLVMValueRef function);
void gpu_drop_size_goals(LLVMValueRef function);

/* by_value.c. Before the optimiser: makes a union keep all its bytes when it is passed or returned.
 */
void gpu_pass_unions_whole(LLVMModuleRef module);
typedef bool type_rule(LLVMTargetDataRef layout, LLVMTypeRef type);
/* by_value.c. Passes and returns plain integers in the place of each value that is or holds a type
 * that the rule accepts. */
void gpu_pass_as_integers(LLVMModuleRef module, type_rule *rule);
void gpu_pass_structs_as_integers(LLVMModuleRef module);

#endif
