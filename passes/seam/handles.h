/* The types that this LLVM's Clang gives to OpenCL's opaque types, and edits that change a value's
 * type in place. Those edits leave the module invalid until the caller has changed all that must
 * agree. */
#ifndef SEAM_HANDLES_H
#define SEAM_HANDLES_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct {
    /* Before LLVM 17, a handle is a pointer into that space, to a struct of that name. */
    const char *struct_name;
    unsigned space;
    /* From then on it has a *target type*, with this name and with numbers that are SPIR-V's. */
    const char *spirv_name;
    bool has_access, is_image;
    unsigned access, dimensions;
    bool is_depth, is_array, is_multisampled;
} seam_handle;

LLVMTypeRef seam_handle_type(LLVMContextRef context, const seam_handle *handle);
/* Whether Clang gives handles target types, when it compiles for SPIR. */
bool seam_has_target_types(void);
bool seam_is_target_type(LLVMTypeRef type);

/* Changes the type of a parameter or an instruction. */
void seam_change_type(LLVMValueRef value, LLVMTypeRef type);
/* Changes the type that an alloca holds, or that a getelementptr steps over. */
void seam_change_storage_type(LLVMValueRef instruction, LLVMTypeRef type);
/* Gives a call the function type that its arguments and its result have now, and drops the
 * attributes of those that have changed. It then calls `function`, through a cast if need be. */
void seam_refit_call(LLVMValueRef call, LLVMValueRef function);

LLVM_C_EXTERN_C_END

#endif
