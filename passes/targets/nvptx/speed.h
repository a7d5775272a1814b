/* The passes that shape code for ptxas, where LLVM's own choices run slower than what NVIDIA's
 * compiler makes. Unlike the mends of mends.h, none is needed for right values. target.c says when
 * each runs, and the comment at the top of its file says what it gains. */
#ifndef PASSES_NVPTX_SPEED_H
#define PASSES_NVPTX_SPEED_H

#include "ir/ir.h"
#include "seam/passes.h"

/* sines.c. It runs before the libraries are linked. */
void nvptx_join_sines(LLVMValueRef function);

/* steering.c. These are the target's `before_pass` and `hint_loops`. */
void nvptx_steer_optimiser(const char *pass, LLVMValueRef function);
void nvptx_hint_loops(const seam_pass *pass);
/* After the optimiser: whether the loop has a late count, and is still free to be unrolled. */
bool nvptx_is_left_to_ptxas(const seam_loop *loop);

/* addresses.c, late_arrays.c, registers.c and late_division.c. They run after the optimiser, which
 * would undo their work. */
void nvptx_step_addresses(LLVMValueRef function);
void nvptx_free_late_arrays(LLVMValueRef function);
void nvptx_grant_registers(LLVMValueRef function);
void nvptx_divide_by_late(LLVMValueRef function);

/* private.c. It runs before the optimiser. */
void nvptx_align_arrays(LLVMValueRef function);

/* balance.c. It runs after the optimiser, just before nvptx_divide_by_late. */
void nvptx_balance_pipes(LLVMValueRef function);

/* late.c */

/* Whether the value is computed from late constants and plain constants alone, so that ptxas will
 * know it. A plain constant itself does not count. */
bool nvptx_is_late(LLVMValueRef value);

#endif
