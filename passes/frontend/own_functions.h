/* Keeps a program's own functions apart from the builtins. The SPIR-V writers, drivers and device
 * libraries all know a builtin by its name. So a function of the program's that has such a name
 * gets a prefix, which it keeps in an object too. */
#ifndef PASSES_OWN_FUNCTIONS_H
#define PASSES_OWN_FUNCTIONS_H

#include "ir/ir.h"

/* For each function that the source itself declares. */
void own_function_claim(LLVMValueRef function);
/* After linking: claims what IR from elsewhere defines. */
void own_functions_claim_defined(LLVMModuleRef module);
/* In a whole program, a prototype that no input defines was that of the builtin after all. */
void own_functions_release_undefined(LLVMModuleRef module);
/* For a device library, whose functions are meant to be the builtins. */
void own_functions_release_all(LLVMModuleRef module);
/* The symbol as the source had it. */
const char *own_function_name(const char *symbol);

#endif
