/* Readies a module for constants that the driver's own build never sees: those of facts and of
 * --late, and those that follow from them, such as the counter of an unrolled loop.
 *
 * Where OpenCL leaves only a value open, as for a quotient by zero, LLVM has poison or undefined
 * behaviour. Given the constant that shows it, LLVM deletes the code around. It also rounds a
 * constant product before it is added, where the device would not.
 *
 * So this pass gives each such operation a defined result, or hides its operands behind the veils
 * of veils.h:
 *
 *     x << n  =>  x << (n & 31)            (int)f  =>  (int)veil(f) */
#ifndef PASSES_NEW_CONSTANTS_H
#define PASSES_NEW_CONSTANTS_H

#include "ir/ir.h"

typedef enum {
    FLOATS_LOOSE,  /* floats may round as any build of the source might */
    FLOATS_EXACT,  /* floats round as they do without the constants */
    FLOATS_FUSED,  /* as FLOATS_EXACT, for a driver that fuses a * b + c in source */
    FLOATS_PINNED, /* as FLOATS_FUSED, for a driver whose whole rule is that of fusing.h */
} float_rule;

/* Call it before the constants are put in, while the builtins are declarations. It leaves veils,
 * which the pipeline settles. */
void pass_expect_constants(LLVMModuleRef module, float_rule floats);

#endif
