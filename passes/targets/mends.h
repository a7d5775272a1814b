/* The mends that both of the GPUs' back ends need, and what most mends are made of. Each target has
 * a table of its mends, in its own mends.c. */
#ifndef PASSES_MENDS_H
#define PASSES_MENDS_H

#include "targets/target.h"

/* mends.c. Runs those of a table's mends that come before the back end. */
bool gpu_run_mends(const target_code *code, const named_pass *mends, clp_buf *error);
/* mends.c. Appends what the back end makes of `module`, with the other mends among its passes. */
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

/* by_value.c. Before the optimiser: makes a union keep all its bytes when it is passed or returned.
 */
void gpu_pass_unions_whole(LLVMModuleRef module);
typedef bool type_rule(LLVMTargetDataRef layout, LLVMTypeRef type);
/* by_value.c. Whether the rule accepts the type, or a member of it at any depth. */
bool gpu_holds_type(LLVMTargetDataRef layout, LLVMTypeRef type, type_rule *rule);
/* by_value.c. Passes and returns plain integers in the place of each value that holds such a type.
 */
void gpu_pass_as_integers(LLVMModuleRef module, type_rule *rule);

#endif
