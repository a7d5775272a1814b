/* When it may write SPIR-V 1.4, the translator searches every variable for each kernel, in time
 * that grows with their product. 1.4 adds two things that it uses: flags that arithmetic does not
 * wrap, which are also an extension, and the sign of an image's integers. So a module without such
 * images is written as 1.3 with that extension, and raised. */
#include "targets/spirv/spirv.h"
#include "targets/spirv/words.h"

#include <string.h>

bool spirv_can_raise_to_1_4(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (strstr(ir_name(function), "_imagei") || strstr(ir_name(function), "_imageui"))
            return false;
    return true;
}

void spirv_raise_to_1_4(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    clp_buf out = words_begin(module);
    FOR_WORDS (op, module)
        if (op.opcode == SpvOpExtension && clp_equal(clp_spirv_string(op, 1), SPIRV_WRAP_EXTENSION))
            out.data[5] = 4;
        else
            words_copy(&out, op);
    words_finish(words, &out);
}
