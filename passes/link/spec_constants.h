/* Specialisation constants: values that an application may set when it builds a SPIR-V program.
 * clpipe's *late* constants (format/late.h) are those in a reserved range of ids.
 *
 * LLVM has no such thing, and no pass may learn a constant's value or confuse two of them. So in IR
 * each is a call of its own *getter*, a pure function with no arguments and no body. The getter's
 * name holds the id, the type, and the bits of the default in hexadecimal:
 *
 *   %n = call i32 @clpipe.spec.7.i32.2a()      ; constant 7, an int whose default is 42
 *
 * The module also lists the getters' names in metadata, since the optimiser deletes unused ones. */
#ifndef PASSES_SPEC_CONSTANTS_H
#define PASSES_SPEC_CONSTANTS_H

#include "format/late.h"
#include "ir/ir.h"

typedef struct {
    uint32_t id;
    bool is_real;   /* floating-point */
    unsigned width; /* in bits; 1 for a boolean */
    uint64_t bits;  /* of the default */
} spec_constant;

/* Appends the name of the constant's getter. */
void spec_name(const spec_constant *constant, clp_buf *name);
/* Whether the value is a getter: a declaration with such a name, and a type to match. */
bool spec_is_function(LLVMValueRef function);
/* Whether the function has the name of a late constant's getter. */
bool spec_is_late_function(LLVMValueRef function);
/* The late constants whose getters the module calls. */
clp_late_mask spec_used_late(LLVMModuleRef module);
/* Takes up the constants of a new input: lists its getters, and marks them pure. Calls of the
 * translator's __spirv_SpecConstant become calls of getters first. */
void spec_adopt(LLVMModuleRef module);
/* Adds the ids of the module's constants, other than late ones, in decimal. Fails if one id is used
 * with two sizes. */
bool spec_list_ids(LLVMModuleRef module, clp_list *ids, clp_buf *error);

/* Builds the value of `constant` before the instruction. */
typedef LLVMValueRef spec_builder(LLVMValueRef instruction, const spec_constant *constant);

/* Removes the getters, for a form that has no specialisation constants. Each constant takes its
 * default, except that `build_late` makes the late ones if it is not NULL. */
void spec_settle(LLVMModuleRef module, spec_builder *build_late);
/* Replaces the getters with the calls that SPIR-V's writers turn into OpSpecConstant. */
void spec_prepare_for_writer(LLVMModuleRef module);

/* spec_lift.c. Prepares a SPIR-V input for the translator, which would read each constant as its
 * default. It writes the valid `module` to `out` with calls of getters in the constants' place, or
 * writes nothing if there are no constants. For each constant that must take its default after all,
 * it adds a line to `messages`. */
void spec_lift(clp_span module, clp_buf *out, clp_list *messages);
/* spec_merge.c. The writers declare a constant anew at each use. This leaves one declaration of
 * each in their output. */
void spec_merge_copies(clp_buf *words);

#endif
