/* A mend is a pass that avoids one fault of LLVM's NVPTX back end, or of ptxas after it. Most
 * rewrite the IR so that the faulty shape does not arise, and a few edit the PTX.
 *
 * mends.c has their table, which says what each does, when it runs, and which LLVMs need it. The
 * comment at each definition tells the fault. */
#ifndef PASSES_NVPTX_MENDS_H
#define PASSES_NVPTX_MENDS_H

#include "targets/common/mends.h"

extern const named_pass NVPTX_MENDS[];

/* variables.c */
void nvptx_wrap_scalars(LLVMModuleRef module);
void nvptx_pad_vectors(LLVMModuleRef module);
/* Whether an initialiser may hold an address that is not aligned, which needs PTX 7.1. */
bool nvptx_has_packed_addresses(LLVMModuleRef module);

/* names.c */
void nvptx_rename_symbols(LLVMModuleRef module);
/* Adds a complaint to `lacking` for each kernel whose name PTX does not allow. */
void nvptx_list_bad_names(LLVMModuleRef module, clp_list *lacking);

/* calls.c */
void nvptx_pass_as_integers(LLVMModuleRef module);
void nvptx_exit_at_dead_ends(LLVMValueRef function);

/* memory.c */
void nvptx_keep_null_local(LLVMValueRef function);
void nvptx_keep_large_loads(LLVMValueRef function);
void nvptx_keep_vector_loads(LLVMValueRef function);
void nvptx_keep_half_loads(LLVMValueRef function);
void nvptx_load_bytes_as_words(LLVMValueRef function);
void nvptx_load_bits_as_bytes(LLVMValueRef function);
/* Whether the module could mistake a local or constant variable at address 0 for a null pointer. */
bool nvptx_may_test_for_null(LLVMModuleRef module);

/* arithmetic.c */
void nvptx_let_shifts_overflow(LLVMValueRef function);
void nvptx_keep_shift_guards(LLVMValueRef function);
void nvptx_keep_comparisons(LLVMValueRef function);
void nvptx_keep_float_bits(LLVMValueRef function);
void nvptx_swizzle_by_lane(LLVMValueRef function);
void nvptx_keep_safe_abs(LLVMValueRef function);
void nvptx_divide_halves(LLVMModuleRef module);

/* copies.c */
void nvptx_widen_copies(LLVMValueRef function);

/* private.c */
void nvptx_name_volatile_space(LLVMValueRef function);

/* distances.c */
void nvptx_hide_distances(LLVMValueRef function);

/* loop_headers.c */
void nvptx_pin_loop_headers(LLVMModuleRef module);

/* apart.c */
enum { NVPTX_LLVM_THAT_JOINS_WRONGLY = 15 };
/* Marks each function in whose `ptx` the back end may have joined two instructions wrongly. Returns
 * whether there is any. nvptx_keep_apart changes only the marked functions. */
bool nvptx_mark_suspects(LLVMModuleRef module, const char *ptx);
void nvptx_keep_apart(LLVMValueRef function);

/* assembler_faults.c */
void nvptx_avoid_assembler_faults(const char *ptx, clp_buf *out);

/* text.c */
void nvptx_mend_rotations(const char *text, clp_buf *out);
void nvptx_mend_handles(const char *text, clp_buf *out);
/* Whether a line of PTX belongs to inline assembly. `was_inline` is the answer for the line before.
 */
bool nvptx_is_inline(const char *line, bool was_inline);

#endif
