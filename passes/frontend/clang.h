/* Mends what Clang has just written. */
#ifndef PASSES_CLANG_H
#define PASSES_CLANG_H

#include "ir/named_pass.h"

/* clang.c. They run in this order on each source. */
extern const named_pass CLANG_PASSES[];

/* clang_casts.c */
void pass_clang_casts(LLVMModuleRef module);
/* lane_divisions.c */
void pass_guard_lanes(LLVMValueRef function);
/* If the instruction divides integers, makes it give some value for every divisor. */
void guard_division(LLVMValueRef instruction);

#endif
