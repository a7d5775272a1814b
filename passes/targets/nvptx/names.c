/* Keeps names valid in PTX. A name there is ASCII, and shares its scope with the words that PTX
 * reserves and with those that the back end makes up, such as param0. The back end checks none of
 * this. So internal variables and functions are renamed, as from param0 to param0$. A kernel must
 * keep its name, by which the host asks for it, so a bad name of a kernel is reported. */
#include "targets/nvptx/mends.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME_CHARACTERS LETTERS "0123456789_$"
/* Of all the words in the executable of ptxas 13.0, these are the ones that it refuses as names. */
#define RESERVED "_ $ A7 WARP_SZ function_name inlined_at"

static bool is_allowed(const char *name)
{
    bool starts_well = strspn(name, LETTERS "_$") > 0;
    bool has_only_name_characters = strspn(name, NAME_CHARACTERS) == strlen(name);
    return starts_well && has_only_name_characters && !clp_has_word(RESERVED, name);
}

static void list_symbols_in(const char *ptx, LLVMModuleRef module, clp_list *names)
{
    clp_list words = {0};
    clp_list_split(&words, ptx, " \t\n,;+[](){}");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (LLVMGetNamedGlobal(module, word) || LLVMGetNamedFunction(module, word))
            clp_list_add_once(names, word);
    }
    clp_list_free(&words);
}

/* Lists the variables and functions that inline PTX names, since those must keep their names. */
static void list_symbols_of_inline_ptx(LLVMModuleRef module, clp_list *names)
{
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function)
            if (LLVMIsACallInst(at) && LLVMIsAInlineAsm(LLVMGetCalledValue(at)))
                list_symbols_in(seam_inline_assembly(LLVMGetCalledValue(at)), module, names);
}

/* Replaces the characters that PTX does not allow, and appends a $. No word that PTX reserves or
 * that the back end makes up ends as the new name does. */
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
    list_symbols_of_inline_ptx(module, &kept);
    FOR_GLOBALS (global, module)
        rename_symbol(global, &kept);
    FOR_FUNCTIONS (function, module)
        rename_symbol(function, &kept);
    clp_list_free(&kept);
}

void nvptx_list_bad_names(LLVMModuleRef module, clp_list *lacking)
{
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function) && !is_allowed(ir_name(function)))
            clp_list_addf(lacking, "the kernel's name '%s', which PTX does not allow",
                          ir_name(function));
}
