/* Mends what Clang has just written. */
#ifndef PASSES_CLANG_H
#define PASSES_CLANG_H

#include "ir/ir.h"

/* clang_printf.c. Gives printf its own name in C++ too. */
void pass_unmangle_printf(LLVMModuleRef module);

/* clang_casts.c. Mends what Clang has just written. */
void pass_clang_casts(LLVMModuleRef module);

#endif
