/* SPIR-V limits the sizes of things that LLVM does not, and its early versions lack some of OpenCL.
 * These functions keep a module within the limits, and find the version that it needs. */
#ifndef PASSES_SPIRV_LIMITS_H
#define PASSES_SPIRV_LIMITS_H

#include "ir/ir.h"

/* The first two follow from the 65,535 words that an instruction can have. The others are the
 * specification's "universal limits". */
enum {
    SPIRV_MOST_ELEMENTS = 65535 - 3, /* of one constant, after its opcode, type and id */
    SPIRV_MOST_PREDECESSORS = SPIRV_MOST_ELEMENTS / 2, /* of a phi, which has two words for each */
    SPIRV_MOST_MEMBERS = 16383,
    SPIRV_MOST_CASES = 16383,
    SPIRV_MOST_PARAMETERS = 255,
    SPIRV_MOST_CHARACTERS = 65535,
};

/* limits.c. Rewrites a legalised module so that it keeps within the limits. Where nothing can
 * do that, it says which limit is passed and returns false. */
bool spirv_fit_limits(LLVMModuleRef module, clp_buf *reason);
/* tables.c. Gives each variable whose initialiser is too long a nested type of the same layout. */
void spirv_split_tables(LLVMModuleRef module);

/* needed_version.c. Returns the lowest x for which SPIR-V 1.x can hold the module. Where that is
 * above 0, it appends to `cause` what in the module needs the version. */
unsigned spirv_needed_minor(LLVMModuleRef module, clp_buf *cause);

/* validate.c. Whether an invalid module would be valid but for the universal limits. */
bool spirv_only_passes_limits(clp_span words);

#endif
