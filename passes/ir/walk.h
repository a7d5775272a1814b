/* Reading IR: loops over a module's parts, and questions about its functions and instructions.
 * Nothing here changes the module. */
#ifndef PASSES_IR_WALK_H
#define PASSES_IR_WALK_H

#include "base/buffer.h"
#include "ir/values.h"
#include "seam/support.h"

/* Each of these loops declares its variable. The body must not delete the variable's value, since
 * the loop asks that value for the next one. */
#define FOR_FUNCTIONS(f, module)                                                                   \
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; (f) = LLVMGetNextFunction(f))
#define FOR_GLOBALS(g, module)                                                                     \
    for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; (g) = LLVMGetNextGlobal(g))
#define FOR_BLOCKS(b, function)                                                                    \
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; (b) = LLVMGetNextBasicBlock(b))
#define FOR_INSTRUCTIONS(i, block)                                                                 \
    for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; (i) = LLVMGetNextInstruction(i))
#define FOR_USES(u, value) for (LLVMUseRef u = LLVMGetFirstUse(value); u; (u) = LLVMGetNextUse(u))
/* Visits every instruction of a function, block by block. A declaration has none. */
#define FOR_BODY(i, function) for (LLVMValueRef i = ir_first(function); i; (i) = ir_next(i))

/* Like FOR_BODY, but the body may delete the current instruction. The loop finds the next
 * instruction beforehand, so it skips any that the body inserts right after the current one. */
#define FOR_BODY_DELETING(i, function)                                                             \
    for (LLVMValueRef i = ir_first(function), following = ir_next(i); i;                           \
         (i) = following, following = ir_next(i))

/* Positions of operands, for LLVMGetOperand. A call's arguments are its first operands. */
enum { IR_LOAD_POINTER };
enum { IR_STORE_VALUE, IR_STORE_POINTER };
enum { IR_SELECT_CONDITION, IR_SELECT_YES, IR_SELECT_NO };
enum { IR_ALLOCA_COUNT };
/* A getelementptr's first index counts whole objects, and its later ones lead into an object. */
enum { IR_GEP_POINTER, IR_GEP_FIRST_INDEX, IR_GEP_INNER_INDEXES };
/* Of llvm.memcpy and llvm.memmove. llvm.memset has its byte in the place of the source. */
enum { IR_COPY_TO, IR_COPY_FROM, IR_COPY_SIZE, IR_COPY_IS_VOLATILE };

/* The first instruction of a function, or NULL for a declaration. */
LLVMValueRef ir_first(LLVMValueRef function);
/* The next instruction in the function, which may be in the next block. It is NULL after the last
 * instruction, and after NULL. */
LLVMValueRef ir_next(LLVMValueRef instruction);
LLVMValueRef ir_function_of(LLVMValueRef instruction);
LLVMModuleRef ir_module_of(LLVMValueRef instruction);

/* The value's name, or "" if it has none. The string lasts as long as the value has it. */
const char *ir_name(LLVMValueRef value);
/* Whether the function is a kernel, by the calling convention of any of our targets. */
bool ir_is_kernel(LLVMValueRef function);
/* Clang makes a kernel of each block that is enqueued. The device launches it, and not the host. */
bool ir_is_enqueued_block(LLVMValueRef kernel);
/* Whether a function or a variable is hidden from other modules. */
bool ir_is_internal(LLVMValueRef global);
/* The number of instructions in a function, without those that only hold debug data. */
size_t ir_function_size(LLVMValueRef function);

/* The function that a value calls directly, or NULL if the value is no such call. */
LLVMValueRef ir_callee(LLVMValueRef instruction);
/* Whether the value is a direct call of a function whose name starts with `prefix`. */
bool ir_calls(LLVMValueRef value, const char *prefix);
/* The instructions that call `function` directly. The caller frees the list. */
ir_values ir_calls_of(LLVMValueRef function);
/* Whether every use of the function is as the callee of a call, so that all its callers are known.
 */
bool ir_is_only_called(LLVMValueRef function);
/* Like ir_callee and ir_calls_of, but a call may go through casts and aliases, as it can until
 * link_bind_calls has run. Its types may then differ from the function's. */
LLVMValueRef ir_final_callee(LLVMValueRef instruction);
ir_values ir_final_calls_of(LLVMValueRef function);

/* Whether the value is an instruction with that opcode. */
bool ir_is_operation(LLVMValueRef value, LLVMOpcode opcode);
/* Which operand of a load or a store is its address. */
unsigned ir_address_operand(LLVMValueRef access);
/* The address of a load or a store, or NULL for any other instruction. */
LLVMValueRef ir_accessed_address(LLVMValueRef instruction);
/* The type that a load gives, or that a store writes. */
LLVMTypeRef ir_accessed_type(LLVMValueRef access);

/* The number of operands of an instruction or a constant. */
unsigned ir_operand_count(LLVMValueRef user);
/* The number of a call's arguments, which leaves out its callee, or of any other instruction's
 * operands. */
unsigned ir_input_count(LLVMValueRef instruction);
/* Whether the value is a constant expression with that opcode. */
bool ir_is_expression(LLVMValueRef value, LLVMOpcode opcode);
/* Whether the pointer is only used by loads, directly or through getelementptr and bitcast
 * instructions. */
bool ir_is_only_loaded(LLVMValueRef pointer);

/* Runs LLVM's verifier. If the module is invalid, `problem` gets the first line of the reason. */
bool ir_verify(LLVMModuleRef module, clp_buf *problem);

/* A seam_writer that appends to `buf`, for the functions of the seam that give text or bytes. */
seam_writer ir_writer(clp_buf *buf);
/* Appends "WHAT: <the value as IR>" to `error` and returns false, for `return ir_fail(...)`. */
bool ir_fail(clp_buf *error, const char *what, LLVMValueRef value);

#endif
