/* SPIR as NVPTX. The two agree on layouts, and differ in two address spaces: constant is 2 and 4,
 * and generic is 4 and 0. */
#include "ir/builtins.h"
#include "seam/retype.h"
#include "targets/nvptx/nvptx.h"

#include <string.h>

/* The name that Clang gives a builtin for NVPTX, or nothing where that is the same. */
static clp_buf native_name(const char *name)
{
    clp_buf text = {0};
    builtin_signature signature;
    if (!builtin_parse(name, &signature))
        return text;
    for (builtin_param *p = signature.params; p < signature.params + signature.count; p++)
        if (clp_starts_with(p->qualifiers, "U3AS4"))
            memmove(p->qualifiers, p->qualifiers + 5, strlen(p->qualifiers + 5) + 1);
        else if (clp_starts_with(p->qualifiers, "U3AS2"))
            p->qualifiers[4] = '4';
    builtin_mangle(&signature, &text);
    return text;
}

/* One function's new name may be another's old one, and two may get the same. */
static void rename_builtins(LLVMModuleRef module)
{
    ir_values functions = {0};
    clp_list names = {0};
    FOR_FUNCTIONS (function, module) {
        clp_buf name = native_name(LLVMIsDeclaration(function) ? ir_name(function) : "");
        if (name.size) {
            ir_push(&functions, function);
            clp_list_add(&names, name.data);
            ir_set_name(function, "");
        }
        clp_buf_free(&name);
    }
    for (size_t i = 0; i < functions.count; i++) {
        LLVMValueRef same = LLVMGetNamedFunction(module, names.items[i]);
        if (same)
            LLVMReplaceAllUsesWith(functions.items[i], same);
        else
            ir_set_name(functions.items[i], names.items[i]);
    }
    ir_values_free(&functions);
    clp_list_free(&names);
}

bool nvptx_retarget(LLVMModuleRef *module, clp_buf *error)
{
    static const unsigned spaces[] = {[IR_PRIVATE] = 0,
                                      [IR_GLOBAL] = IR_GLOBAL,
                                      [IR_CONSTANT] = NVPTX_CONSTANT,
                                      [IR_LOCAL] = IR_LOCAL,
                                      [IR_GENERIC] = 0};
    if (!gpu_leave_spir(module, error))
        return false;
    seam_map_spaces(*module, &(seam_space_map){spaces, CLP_COUNT(spaces), .image_space = IR_GLOBAL,
                                               .sampler_space = NVPTX_CONSTANT});
    rename_builtins(*module);
    return true;
}
