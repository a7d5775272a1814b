#include "targets/spirv/names.h"

#include "ir/builtins.h"
#include "spirv/words.h"

/* Stands for the "_Z" of a mangled name. No identifier starts so. */
#define HIDDEN "?Z"

static void hide_function(LLVMValueRef function)
{
    const char *rest = clp_after(ir_name(function), "_Z");
    if (!rest || ir_is_kernel(function) || builtin_is_known(ir_name(function)))
        return;
    clp_buf name = {0};
    clp_buf_printf(&name, HIDDEN "%s", rest);
    ir_set_name(function, name.data);
    clp_buf_free(&name);
}

void spirv_hide_names(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        hide_function(function);
}

void spirv_restore_names(clp_buf *words)
{
    FOR_WORDS (op, clp_buf_span(words)) {
        bool is_linkage =
            op.opcode == SpvOpDecorate && clp_spirv_word(op, 2) == SpvDecorationLinkageAttributes;
        const char *name = op.opcode == SpvOpName ? clp_spirv_string(op, 2)
                           : is_linkage           ? clp_spirv_string(op, 3)
                                                  : "";
        if (clp_starts_with(name, HIDDEN))
            words->data[name - words->data] = '_';
    }
}
