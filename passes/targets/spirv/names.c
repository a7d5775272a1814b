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

/* The name that an instruction gives to an id, for people or for the linker. Otherwise "". */
static const char *name_in(clp_spirv_op op)
{
    if (op.opcode == SpvOpName)
        return clp_spirv_string(op, 2);
    if (op.opcode == SpvOpDecorate && clp_spirv_word(op, 2) == SpvDecorationLinkageAttributes)
        return clp_spirv_string(op, 3);
    return "";
}

void spirv_restore_names(clp_buf *words)
{
    FOR_WORDS (op, clp_buf_span(words)) {
        const char *name = name_in(op);
        if (!clp_starts_with(name, HIDDEN))
            continue;
        size_t offset = (size_t)(name - words->data); /* the name lies in the buffer itself */
        CLP_ASSERT(offset < words->size);
        words->data[offset] = '_';
    }
}
