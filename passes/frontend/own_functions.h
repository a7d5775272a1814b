/* Keeps a program's own functions apart from the builtins.
 *
 * A program may define a function that has the symbol of a builtin, such as an overload of clz. The
 * SPIR-V writers, drivers and device libraries all know a builtin by that symbol alone, and would
 * run the builtin instead. So such a function is *claimed*: _Z3clzj becomes own._Z3clzj. It keeps
 * that prefix in an object too. To *release* a function is to take the prefix off again. */
#ifndef PASSES_OWN_FUNCTIONS_H
#define PASSES_OWN_FUNCTIONS_H

#include "ir/ir.h"

/* Claims the function if it has a builtin's symbol and is no kernel. The front end calls this for
 * each function that the source itself declares. */
void own_function_claim(LLVMValueRef function);
/* Does the same for each function with a body. This covers inputs that were IR, and not source. */
void own_functions_claim_defined(LLVMModuleRef module);
/* Releases the functions that have no body. In a whole program, a prototype that no input defines
 * was a prototype of the builtin after all. */
void own_functions_release_undefined(LLVMModuleRef module);
/* Releases every function. This is for a device library, whose functions are the builtins. */
void own_functions_release_all(LLVMModuleRef module);
/* The symbol without the prefix, as the source had it. The result points into `symbol`. */
const char *own_function_name(const char *symbol);

#endif
