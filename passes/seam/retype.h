/* Gives a module other pointer types, as when SPIR is retargeted to a GPU that numbers its address
 * spaces differently. Every type that holds such a pointer changes, and every value of that type.
 */
#ifndef SEAM_RETYPE_H
#define SEAM_RETYPE_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct {
    const unsigned *spaces; /* the new address space for each old one; the rest stay */
    size_t space_count;
    /* From LLVM 17 on, handles have types of their own. They become pointers into these spaces. */
    unsigned image_space, sampler_space, event_space;
    /* A bit for each old space. A pointer into such a space becomes a generic one, in space 0,
     * where it is a member of a struct or an array. */
    unsigned generic_members;
} seam_space_map;

/* The module in a context with opaque pointers: itself, or a copy in a new context that has the
 * same handler of diagnostics. */
LLVMModuleRef seam_with_opaque_pointers(LLVMModuleRef module);
/* Moves every pointer of the module to its new space. The pointers must be opaque. */
void seam_map_spaces(LLVMModuleRef module, const seam_space_map *map);
/* A new function of that type with no body, which stands before `function` and takes over its
 * name, attributes and metadata. */
LLVMValueRef seam_succeed_function(LLVMValueRef function, LLVMTypeRef type);

LLVM_C_EXTERN_C_END

#endif
