/* SPIR-V's limits on sizes, and the version that a module needs. */
#ifndef PASSES_SPIRV_LIMITS_H
#define PASSES_SPIRV_LIMITS_H

#include "ir/ir.h"

/* An instruction has at most 65,535 words. The others are the specification's universal limits. */
enum {
    SPIRV_MOST_ELEMENTS = 65535 - 3, /* of one constant */
    SPIRV_MOST_PREDECESSORS = SPIRV_MOST_ELEMENTS / 2,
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

/* needed_version.c. The lowest minor version that can hold the module, and what needs that. */
unsigned spirv_needed_minor(LLVMModuleRef module, clp_buf *cause);
/* needed_version.c. Makes the header claim at least that version. */
void spirv_claim_minor(clp_buf *words, unsigned minor);

/* validate.c. Whether an invalid module would be valid but for the universal limits. */
bool spirv_only_passes_limits(clp_span words);

#endif
