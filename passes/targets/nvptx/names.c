/* A name in PTX is ASCII, and shares its scope with the words that PTX reserves and with those that
 * the back end makes up, such as param0. The back end sees to none of that. */
#include "targets/nvptx/mends.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME_CHARACTERS LETTERS "0123456789_$"
/* What ptxas 13.0 refuses, of all the words that it holds. */
#define RESERVED "_ $ A7 WARP_SZ function_name inlined_at"

static bool is_allowed(const char *name)
{
    return strspn(name, LETTERS "_$") && !name[strspn(name, NAME_CHARACTERS)] &&
           !clp_has_word(RESERVED, name);
}

static void list_words_of_inline_ptx(LLVMModuleRef module, clp_list *words)
{
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function) {
            if (!LLVMIsACallInst(at) || !LLVMIsAInlineAsm(LLVMGetCalledValue(at)))
                continue;
            clp_list all = {0};
            clp_list_split(&all, seam_inline_assembly(LLVMGetCalledValue(at)), " \t\n,;+[](){}");
            for (size_t i = 0; i < all.count; i++)
                if (LLVMGetNamedGlobal(module, all.items[i]) ||
                    LLVMGetNamedFunction(module, all.items[i]))
                    clp_list_add_once(words, all.items[i]);
            clp_list_free(&all);
        }
}

/* No word of PTX's or of the back end's ends as these names do. */
static void rename_symbol(LLVMValueRef symbol, const clp_list *kept)
{
    if (!ir_is_internal(symbol) || clp_list_has(kept, ir_name(symbol)))
        return;
    clp_buf name = {0};
    if (!strspn(ir_name(symbol), LETTERS "_"))
        clp_buf_putc(&name, '_');
    for (const char *at = ir_name(symbol); *at; at++)
        if (strchr(NAME_CHARACTERS, *at))
            clp_buf_putc(&name, *at);
        else
            clp_buf_putc(&name, '_');
    clp_buf_putc(&name, '$');
    ir_set_name(symbol, name.data);
    clp_buf_free(&name);
}

void nvptx_rename_symbols(LLVMModuleRef module)
{
    clp_list kept = {0};
    list_words_of_inline_ptx(module, &kept);
    FOR_GLOBALS (global, module)
        rename_symbol(global, &kept);
    FOR_FUNCTIONS (function, module)
        rename_symbol(function, &kept);
    clp_list_free(&kept);
}

/* The host asks for a kernel by its name, so that one cannot change. */
void nvptx_list_bad_names(LLVMModuleRef module, clp_list *lacking)
{
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function) && !is_allowed(ir_name(function)))
            clp_list_addf(lacking, "the kernel's name '%s', which PTX does not allow",
                          ir_name(function));
}
