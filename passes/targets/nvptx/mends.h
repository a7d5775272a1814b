/* Mends for what LLVM's back end, or ptxas after it, gets wrong. mends.c has their table, and each
 * function's own comment tells the fault. */
#ifndef PASSES_NVPTX_MENDS_H
#define PASSES_NVPTX_MENDS_H

#include "targets/common/mends.h"

extern const named_pass NVPTX_MENDS[];

/* variables.c */
void nvptx_wrap_scalars(LLVMModuleRef module);
void nvptx_pad_vectors(LLVMModuleRef module);
/* variables.c. Whether an initialiser may hold an address that is not aligned. That needs PTX 7.1.
 */
bool nvptx_has_packed_addresses(LLVMModuleRef module);

/* names.c */
void nvptx_rename_symbols(LLVMModuleRef module);
/* names.c. Adds each kernel that PTX cannot have under its name. */
void nvptx_list_bad_names(LLVMModuleRef module, clp_list *lacking);

/* calls.c */
void nvptx_pass_as_integers(LLVMModuleRef module);
void nvptx_exit_at_dead_ends(LLVMValueRef function);

/* memory.c */
void nvptx_keep_null_local(LLVMValueRef function);
/* memory.c. Whether it may matter that no local or constant variable has the address 0. */
bool nvptx_may_test_for_null(LLVMModuleRef module);
void nvptx_keep_large_loads(LLVMValueRef function);
void nvptx_keep_vector_loads(LLVMValueRef function);
void nvptx_keep_half_loads(LLVMValueRef function);
void nvptx_load_bytes_as_words(LLVMValueRef function);
void nvptx_load_bits_as_bytes(LLVMValueRef function);

/* arithmetic.c */
void nvptx_let_shifts_overflow(LLVMValueRef function);
void nvptx_keep_shift_guards(LLVMValueRef function);
void nvptx_keep_comparisons(LLVMValueRef function);
void nvptx_keep_float_bits(LLVMValueRef function);
void nvptx_swizzle_by_lane(LLVMValueRef function);
void nvptx_keep_safe_abs(LLVMValueRef function);

/* distances.c */
void nvptx_hide_distances(LLVMValueRef function);

/* loop_headers.c */
void nvptx_pin_loop_headers(LLVMModuleRef module);

enum { NVPTX_LLVM_THAT_JOINS_WRONGLY = 15 };
/* apart.c. Marks the functions in whose PTX the back end may have joined instructions wrongly.
 * False when there is none. */
bool nvptx_mark_suspects(LLVMModuleRef module, const char *ptx);
void nvptx_keep_apart(LLVMValueRef function);

/* assembler_faults.c */
void nvptx_avoid_assembler_faults(const char *ptx, clp_buf *out);

/* text.c. Whether a line is the program's own PTX, given that of the line before. */
bool nvptx_is_inline(const char *line, bool was_inline);
void nvptx_mend_rotations(const char *text, clp_buf *out);
void nvptx_mend_handles(const char *text, clp_buf *out);

#endif
