/* Turns a SPIR module into one for NVPTX. The two agree on the layout of data, and differ in the
 * numbers of two address spaces:
 *
 *                  SPIR    NVPTX
 *     constant     2       4
 *     generic      4       0, as private is
 *
 * Those numbers are in the types of pointers, and in the mangled names of builtins. */
#include "ir/builtins.h"
#include "seam/retype.h"
#include "targets/nvptx/nvptx.h"

#include <string.h>

/* A mangled pointer has the qualifier U3ASn for address space n, and none for space 0. */
static void map_qualifiers(char *qualifiers)
{
    const char *after_generic = clp_after(qualifiers, "U3AS4");
    if (after_generic)
        memmove(qualifiers, after_generic, strlen(after_generic) + 1);
    else if (clp_starts_with(qualifiers, "U3AS2"))
        qualifiers[strlen("U3AS")] = '0' + NVPTX_CONSTANT;
}

/* Appends the name that Clang gives the builtin for NVPTX. Appends nothing if builtin_parse cannot
 * read `spir_name`, which then stays. */
static void mangle_for_nvptx(const char *spir_name, clp_buf *out)
{
    builtin_signature signature;
    if (!builtin_parse(spir_name, &signature))
        return;
    for (unsigned i = 0; i < signature.count; i++)
        map_qualifiers(signature.params[i].qualifiers);
    builtin_mangle(&signature, out);
}

/* One builtin's new name may be another's old one, so all give up their names before any gets a new
 * one. The overloads for private and generic pointers get the same name, and become one. */
static void rename_builtins(LLVMModuleRef module)
{
    ir_values functions = {0};
    clp_list names = {0};
    FOR_FUNCTIONS (function, module) {
        clp_buf name = {0};
        if (LLVMIsDeclaration(function))
            mangle_for_nvptx(ir_name(function), &name);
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
    static const unsigned spaces[] = {[IR_PRIVATE] = NVPTX_GENERIC,
                                      [IR_GLOBAL] = IR_GLOBAL,
                                      [IR_CONSTANT] = NVPTX_CONSTANT,
                                      [IR_LOCAL] = IR_LOCAL,
                                      [IR_GENERIC] = NVPTX_GENERIC};
    if (!gpu_leave_spir(module, error))
        return false;
    seam_space_map map = {spaces, CLP_COUNT(spaces), .image_space = IR_GLOBAL,
                          .sampler_space = NVPTX_CONSTANT};
    seam_map_spaces(*module, &map);
    rename_builtins(*module);
    return true;
}
