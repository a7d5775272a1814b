/* Conveniences over LLVM-C that the passes share. */
#ifndef PASSES_IR_H
#define PASSES_IR_H

#include "base/strings.h"
#include "seam/ir.h"

#include <llvm-c/Target.h>

#define FOR_FUNCTIONS(f, module)                                                                   \
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; (f) = LLVMGetNextFunction(f))
#define FOR_GLOBALS(g, module)                                                                     \
    for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; (g) = LLVMGetNextGlobal(g))
#define FOR_BLOCKS(b, function)                                                                    \
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; (b) = LLVMGetNextBasicBlock(b))
#define FOR_INSTRUCTIONS(i, block)                                                                 \
    for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; (i) = LLVMGetNextInstruction(i))
/* Every instruction of a function. */
#define FOR_BODY(i, function) for (LLVMValueRef i = ir_first(function); i; (i) = ir_next(i))
/* The same, where the loop may delete the instruction in hand. It skips those added right after it.
 */
#define FOR_BODY_DELETING(i, function)                                                             \
    for (LLVMValueRef i = ir_first(function), following; (i) && (following = ir_next(i), true);    \
         (i) = following)
#define FOR_USES(u, value) for (LLVMUseRef u = LLVMGetFirstUse(value); u; (u) = LLVMGetNextUse(u))

/* SPIR's address spaces. */
enum { IR_PRIVATE, IR_GLOBAL, IR_CONSTANT, IR_LOCAL, IR_GENERIC };

typedef struct {
    LLVMValueRef *items;
    size_t count, capacity;
} ir_values;

void ir_push(ir_values *list, LLVMValueRef value);
void ir_values_free(ir_values *list);
/* The instructions that call `function`. */
ir_values ir_calls_of(LLVMValueRef function);

LLVMValueRef ir_first(LLVMValueRef function);
LLVMValueRef ir_next(LLVMValueRef instruction);
LLVMValueRef ir_function_of(LLVMValueRef instruction);
LLVMModuleRef ir_module_of(LLVMValueRef instruction);
const char *ir_name(LLVMValueRef value);
void ir_set_name(LLVMValueRef value, const char *name);
bool ir_is_kernel(LLVMValueRef function);
/* Whether a function or a variable is hidden from other modules. */
bool ir_is_internal(LLVMValueRef global);
/* The function that an instruction calls directly, or NULL. */
LLVMValueRef ir_callee(LLVMValueRef instruction);
/* The arguments of a call, or the operands of any other instruction. */
unsigned ir_input_count(LLVMValueRef instruction);
/* Whether it calls a function whose name starts so. */
bool ir_calls(LLVMValueRef value, const char *prefix);
size_t ir_function_size(LLVMValueRef function);
/* Whether every use only finds an address from the pointer or loads from it. */
bool ir_is_only_loaded(LLVMValueRef pointer);
/* A seam_writer that appends to `buf`. */
seam_writer ir_writer(clp_buf *buf);
/* Appends "WHAT: <the value as text>" and returns false. */
bool ir_fail(clp_buf *error, const char *what, LLVMValueRef value);

/* `owner` is a function or a call. */
bool ir_has_attribute(LLVMValueRef owner, const char *name);
void ir_add_attribute(LLVMValueRef owner, const char *name);
void ir_remove_attribute(LLVMValueRef owner, const char *name);
/* The value of a function's string attribute. Empty without it. */
clp_span ir_text_attribute(LLVMValueRef function, const char *key);
/* That of parameter `index`, from 0, or NULL. */
LLVMAttributeRef ir_param_attribute(LLVMValueRef function, unsigned index, const char *name);

/* A new internal variable that holds `start` at first. */
LLVMValueRef ir_add_variable(LLVMModuleRef module, const char *name, unsigned space,
                             LLVMValueRef start);

/* Puts a variable that holds `start`, which may be of another type, in the place of `old`. */
LLVMValueRef ir_retype_variable(LLVMValueRef old, LLVMValueRef start);
/* Inlines each call. Returns whether that left the function unneeded, and then it is deleted. */
bool ir_inline_everywhere(LLVMValueRef function);

/* Runs passes of LLVM that need no hooks. */
void ir_run_passes(LLVMModuleRef module, const char *passes);
/* Deletes unused instructions that have no effect. */
void ir_sweep(LLVMValueRef function);
/* Turns the operands that are constant expressions, and that `wanted` accepts, into instructions.
 */
void ir_expand_constants(LLVMValueRef instruction, bool (*wanted)(LLVMValueRef expression));

/* types.c */
bool ir_is_vector(LLVMTypeRef type);
bool ir_is_pointer(LLVMTypeRef type);
/* The address space that a pointer value points into. */
unsigned ir_space(LLVMValueRef pointer);
/* An image or a sampler. */
bool ir_is_handle(LLVMTypeRef type);
/* A pointer or a handle, or an array or a struct with one. */
bool ir_holds_pointer(LLVMTypeRef type);
/* The element of a vector, or the type itself. */
LLVMTypeRef ir_scalar(LLVMTypeRef type);
/* Elements of a vector, or 1. */
unsigned ir_lanes(LLVMTypeRef type);
/* Members of a struct or elements of an array, or 0. */
unsigned ir_member_count(LLVMTypeRef type);
/* Bits of an integer or of an integer vector's element, or 0. */
unsigned ir_int_bits(LLVMTypeRef type);
/* Bits of an integer or floating-point scalar or element, or 0. */
unsigned ir_scalar_bits(LLVMTypeRef type);
/* Whether the value is a floating-point number, or a vector of them. */
bool ir_is_real(LLVMValueRef value);
/* `scalar`, as a vector if `shape` is one. */
LLVMTypeRef ir_shaped(LLVMTypeRef scalar, LLVMTypeRef shape);
/* An integer type of `bits`, as a vector if `shape` is one. */
LLVMTypeRef ir_int_like(LLVMTypeRef shape, unsigned bits);
/* `value`, sign-extended, in each element of an integer or integer vector type. */
LLVMValueRef ir_int(LLVMTypeRef type, long long value);
LLVMValueRef ir_i32(LLVMContextRef context, unsigned value);
/* Whether it is such a constant, and no vector. */
bool ir_is_power_of_two(LLVMValueRef value);

/* build.c. The one builder, set to insert before `instruction` with its source location. */
LLVMBuilderRef ir_before(LLVMValueRef instruction);
LLVMBuilderRef ir_at_end(LLVMBasicBlockRef block);
/* The function in which the builder stands. */
LLVMValueRef ir_function_at(LLVMBuilderRef b);
/* What a call of `type` calls, to run that text. */
LLVMValueRef ir_inline_assembly(LLVMTypeRef type, const char *text, const char *constraints,
                                bool has_effects);
/* Gives the uses of `instruction` to `value`, unless that is NULL, and deletes it. */
void ir_replace(LLVMValueRef instruction, LLVMValueRef value);
/* These two take a scalar as a vector of one. */
LLVMValueRef ir_lane(LLVMBuilderRef b, LLVMValueRef vector, unsigned index);
LLVMValueRef ir_gather(LLVMBuilderRef b, LLVMTypeRef type, const LLVMValueRef *lanes);
LLVMValueRef ir_splat(LLVMBuilderRef b, LLVMValueRef scalar, unsigned lanes);
/* A select that folds a constant condition. */
LLVMValueRef ir_select(LLVMBuilderRef b, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no);
/* `pointer` plus `offset` bytes, as a pointer to `type`. */
LLVMValueRef ir_address(LLVMBuilderRef b, LLVMValueRef pointer, unsigned offset, LLVMTypeRef type);
/* A part of what `access` loads or stores, with its alignment and volatility. */
LLVMValueRef ir_load_part(LLVMBuilderRef b, LLVMValueRef access, unsigned offset, LLVMTypeRef type);
void ir_store_part(LLVMBuilderRef b, LLVMValueRef access, unsigned offset, LLVMValueRef value);
/* For a memmove between two address spaces, whose pointers cannot be compared: builds a memcpy, or
 * a memmove between generic pointers, to take its place. NULL for any other call. */
LLVMValueRef ir_move_in_one_space(LLVMValueRef move, unsigned generic, unsigned constant);

#endif
