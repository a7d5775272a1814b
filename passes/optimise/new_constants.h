/* Readies a module for constants that the driver's own build never sees: those of facts and of
 * --late, and those that follow from them, such as the counter of an unrolled loop.
 *
 * Where OpenCL leaves only a value open, as for a quotient by zero, LLVM has poison or undefined
 * behaviour. Given the constant that shows it, LLVM deletes the code around. It also rounds a
 * constant product before it is added, where the device would not. */
#ifndef PASSES_NEW_CONSTANTS_H
#define PASSES_NEW_CONSTANTS_H

#include "ir/ir.h"

typedef enum {
    FLOATS_LOOSE, /* they may round as in any other build */
    FLOATS_EXACT, /* they round as they do without the constants */
    FLOATS_FUSED, /* the same, for a driver that makes one rounding of a * b + c in source */
} float_rule;

/* Call it before the constants are put in, while the builtins are declarations. It leaves veils,
 * which the pipeline settles. */
void pass_expect_constants(LLVMModuleRef module, float_rule floats);

#endif
