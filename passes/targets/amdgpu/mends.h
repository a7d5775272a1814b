/* Mends for what LLVM's AMDGPU back end gets wrong or makes slow. common/mends.h says what a mend
 * is. mends.c has their table, and the comment on each function tells the fault. */
#ifndef PASSES_AMDGPU_MENDS_H
#define PASSES_AMDGPU_MENDS_H

#include "targets/common/mends.h"

extern const named_pass AMDGPU_MENDS[];
/* mends.c. The `before_pass` of the target's row. */
void amdgpu_mend_for_optimiser(const char *pass, LLVMValueRef function);

/* hide.c. Lets the back end know nothing of each operand that the rule accepts, which must be a
 * number of up to 64 bits, a vector of such numbers, or a pointer. `what` names the operands in a
 * comment in the assembly, and must differ for each mend. */
void amdgpu_hide(LLVMValueRef function, operand_rule *rule, const char *what);
/* hide.c. The same, but the back end may still know the high half of a long. */
void amdgpu_hide_low_halves(LLVMValueRef function, operand_rule *rule, const char *what);

/* narrow.c */
void amdgpu_hide_dividends(LLVMValueRef function);
void amdgpu_hide_factors(LLVMValueRef function);
void amdgpu_multiply_late(LLVMModuleRef module);

/* bits.c */
void amdgpu_hide_sign_bytes(LLVMValueRef function);
void amdgpu_split_ors(LLVMValueRef function);
void amdgpu_hide_short_pairs(LLVMValueRef function);
void amdgpu_hide_masked_ids(LLVMValueRef function);

/* floats.c */
void amdgpu_hide_compared_constants(LLVMValueRef function);
void amdgpu_keep_signs_of_zeros(LLVMValueRef function);
void amdgpu_hide_own_maxima(LLVMValueRef function);

/* division.c */
void amdgpu_divide_floats(LLVMModuleRef module);

/* features.c */
void amdgpu_avoid_dot_products(LLVMValueRef function);
void amdgpu_avoid_logic_tables(LLVMValueRef function);
void amdgpu_avoid_generic_offsets(LLVMValueRef function);

/* arrays.c */
void amdgpu_clear_by_element(LLVMModuleRef module);

/* addresses.c */
void amdgpu_freeze_loaded_indexes(LLVMValueRef function);
void amdgpu_add_private_offsets(LLVMValueRef function);
void amdgpu_hide_frame_choices(LLVMValueRef function);
void amdgpu_forget_local_places(LLVMModuleRef module);

/* phis.c */
void amdgpu_pin_phi_values(LLVMValueRef function);

#endif
