/* Specialisation constants. In the IR, each is a call of a pure function of its own, with no
 * arguments and no body, whose name holds its id, its type and its default. So no pass can learn
 * its value or confuse two of them. The module also lists them all, used or not. */
#ifndef PASSES_SPEC_CONSTANTS_H
#define PASSES_SPEC_CONSTANTS_H

#include "ir/ir.h"

typedef struct {
    uint32_t id;
    bool is_real;
    unsigned width; /* in bits; 1 for a boolean */
    uint64_t bits;  /* of the default */
} spec_constant;

/* Appends the name of the function that stands for it. */
void spec_name(const spec_constant *constant, clp_buf *name);
bool spec_is_function(LLVMValueRef function);
bool spec_is_late_function(LLVMValueRef function);
/* Lists the functions with such names as the module's constants, and marks them pure. Calls of the
 * translator's __spirv_SpecConstant become calls of such functions first. */
void spec_adopt(LLVMModuleRef module);
/* Adds the ids of the module's constants, but for late ones. False when one id has two sizes. */
bool spec_list_ids(LLVMModuleRef module, clp_list *ids, clp_buf *error);

/* Builds the value of `constant` before the instruction. */
typedef LLVMValueRef spec_builder(LLVMValueRef instruction, const spec_constant *constant);

/* Each of these two leaves the module without constants in this form. Here they take their
 * defaults, but for late ones if there is a builder for those. */
void spec_settle(LLVMModuleRef module, spec_builder *build_late);
/* Makes them the calls that SPIR-V's writers turn into OpSpecConstant. */
void spec_prepare_for_writer(LLVMModuleRef module);

/* spec_words.c. The translator reads a constant as its default. This writes the valid `module` to
 * `out` with calls in their place, or nothing if it has none. For each one that must take its
 * default, it adds a line to `messages`. */
void spec_lift(clp_span module, clp_buf *out, clp_list *messages);
/* spec_words.c. The writers declare a constant anew at each use. This leaves one of each. */
void spec_merge_copies(clp_buf *words);

#endif
