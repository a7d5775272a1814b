/* Edits and queries of IR that LLVM-C lacks, in at least one of the LLVMs that clpipe supports.
 * Most are one call of LLVM's C++. They come in four groups: values, blocks, functions and modules.
 */
#ifndef SEAM_IR_H
#define SEAM_IR_H

#include "seam/support.h"

#include <llvm-c/Target.h>

LLVM_C_EXTERN_C_BEGIN

/* What a pointer type points to. NULL for an opaque pointer. */
LLVMTypeRef seam_pointee(LLVMTypeRef pointer);
/* The kind of OpenCL handle that a type is. The name starts with "image", "sampler" or "event" for
 * those three, and is empty for a type that is no handle. A plain 2D image is "image2d_ro_t", or
 * the same with "wo" or "rw". */
const char *seam_handle_name(LLVMTypeRef type);
/* The constant that leads a switch to its successor `index`, from 1. */
LLVMValueRef seam_case_value(LLVMValueRef branch, unsigned index);
/* Deletes the constant expressions that use `constant` and that nothing uses in turn. */
void seam_drop_dead_constant_users(LLVMValueRef constant);
/* Copies wrap and fast-math flags, when both are instructions. */
void seam_copy_flags(LLVMValueRef to, LLVMValueRef from);
/* The error, in units of the last place, that a floating-point operation's metadata allows, or 0.
 */
float seam_allowed_ulp(LLVMValueRef operation);
/* Whether the operation has the fast-math flag that allows any approximation. */
bool seam_may_approximate(LLVMValueRef operation);
/* Drops nsw, nuw, exact and inbounds, and the fast-math flags that promise no NaN or infinity. */
void seam_drop_poison_flags(LLVMValueRef instruction);
/* Whether an add, a sub, a mul or a shl has the flag nsw. */
bool seam_never_wraps_signed(LLVMValueRef operation);
/* Takes the flag nuw off an add, a sub, a mul or a shl. */
void seam_drop_unsigned_wrap_flag(LLVMValueRef operation);
/* The bits of operand `index` that are known to be zero, in every lane if it is a vector. The
 * operand has at most 64 bits in a lane. */
unsigned long long seam_known_zeros(LLVMValueRef instruction, unsigned index);
/* 64 bits of an integer constant of any width, from bit `first`. */
unsigned long long seam_constant_bits(LLVMValueRef constant, unsigned first);
/* False when what is known of an integer's bits rules that value out. */
bool seam_may_equal(LLVMValueRef integer, unsigned long long value);
/* Writes the string that a constant pointer leads to. False when it is no such thing. */
bool seam_constant_string(LLVMValueRef pointer, seam_writer out);
/* The text of the inline assembly that a call calls. */
const char *seam_inline_assembly(LLVMValueRef code);
/* The pointer from which a constant pointer is made by casts and getelementptrs. `offset` gets the
 * bytes that those add. */
LLVMValueRef seam_constant_base(LLVMTargetDataRef layout, LLVMValueRef pointer, long long *offset);
/* A new instruction that does what the constant expression does, placed before `before`. */
LLVMValueRef seam_expand_constant(LLVMValueRef expression, LLVMValueRef before);
/* Builds, before a getelementptr, the offset in bytes that it adds. */
LLVMValueRef seam_gep_offset(LLVMValueRef gep);

/* Moves `instruction` and what follows it to a new block, which the old one branches to. */
LLVMBasicBlockRef seam_split_block(LLVMValueRef instruction);
/* Routes every edge from `from` to `to` through one new block. */
LLVMBasicBlockRef seam_split_edges(LLVMBasicBlockRef from, LLVMBasicBlockRef to);
/* The same for the edges from several blocks, which are given as values. */
LLVMBasicBlockRef seam_merge_edges(LLVMValueRef *from, size_t count, LLVMBasicBlockRef to);
/* Moves the last `count` cases of a switch to a new one, which becomes its default. A block with a
 * phi must be the target of one edge of the switch at most. */
void seam_move_cases(LLVMValueRef branch, unsigned count);
/* Routes `count` of the edges to a block with a phi through one new block. */
void seam_group_predecessors(LLVMBasicBlockRef block, unsigned count);
/* Says that the block never runs: all that follows its phis becomes `unreachable`. */
void seam_mark_unreachable(LLVMBasicBlockRef block);
/* Deletes unreachable blocks, and puts the rest in an order where dominators come first. */
void seam_order_blocks(LLVMValueRef function);
void seam_move_before(LLVMValueRef instruction, LLVMValueRef before);
/* Turns variables (allocas) of one function into values, as mem2reg does. It skips a variable that
 * has any use but loads and stores. */
void seam_promote(LLVMValueRef *variables, size_t count);
/* Deletes instructions that may use each other, and that nothing else uses. */
void seam_erase_all(LLVMValueRef *instructions, size_t count);
/* Whether the instruction is unused and has no effect. */
bool seam_is_dead(LLVMValueRef instruction);

/* Says that a function or a call returns and touches no memory. */
void seam_mark_pure(LLVMValueRef value);
/* Whether a function is declared to write no memory. */
bool seam_only_reads(LLVMValueRef function);
bool seam_is_target_intrinsic(LLVMValueRef function);
/* Copies the attributes of the function itself, not those of its parameters. */
void seam_copy_function_attributes(LLVMValueRef to, LLVMValueRef from);
/* False when LLVM cannot inline the call, which then stays. */
bool seam_inline_call(LLVMValueRef call);
/* Builds, before a call of llvm.memset, llvm.memcpy or llvm.memmove, a loop that does its work. The
 * caller deletes the call. */
void seam_expand_memory_call(LLVMValueRef call);
/* Calls llvm.lifetime.start on the whole of a variable. */
void seam_start_lifetime(LLVMValueRef variable, LLVMValueRef before);

void seam_erase_named_metadata(LLVMModuleRef module, const char *name);
void seam_erase_module_flag(LLVMModuleRef module, const char *name);
/* Whether the module has debug data that is meant for output, not just for line tracking. */
bool seam_has_debug_output(LLVMModuleRef module);
/* Drops the debug data of types and variables. */
void seam_keep_only_lines(LLVMModuleRef module);
void seam_set_struct_name(LLVMTypeRef type, const char *name);
/* Visits the named struct types that the module uses. */
void seam_each_struct(LLVMModuleRef module, void (*visit)(LLVMTypeRef));
void seam_write_bitcode(LLVMModuleRef module, seam_writer out);

LLVM_C_EXTERN_C_END

#endif
