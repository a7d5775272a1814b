/* Gives a module other pointer types, by mapping its types and values. */
#ifndef SEAM_RETYPE_H
#define SEAM_RETYPE_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct {
    const unsigned *spaces; /* the new address space for each old one; the rest stay */
    size_t space_count;
    /* Newer LLVMs have types of their own for handles, which become pointers into these. */
    unsigned image_space, sampler_space, event_space;
    /* A bit for each old space whose pointers go into space 0 as members of structs and arrays. */
    unsigned generic_members;
} seam_space_map;

/* The module in a context with opaque pointers: itself, or a copy in a new context that has the
 * same handler of diagnostics. */
LLVMModuleRef seam_with_opaque_pointers(LLVMModuleRef module);
/* The module's pointers must be opaque. */
void seam_map_spaces(LLVMModuleRef module, const seam_space_map *map);
/* A new function of that type with no body, which stands before `function` and takes over its
 * name, attributes and metadata. */
LLVMValueRef seam_succeed_function(LLVMValueRef function, LLVMTypeRef type);

LLVM_C_EXTERN_C_END

#endif
