/* An object keeps what its sources tested of the driver's macros, for the bundle that it ends in.
 */
#include "ir/metadata.h"
#include "link/link.h"

#define TESTED "clpipe.tested"

void link_keep_tested(LLVMModuleRef module, const char *const *words, size_t count)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    ir_values texts = {0};
    for (size_t i = 0; i < count; i++)
        ir_push(&texts, md_string(context, words[i]));
    LLVMAddNamedMetadataOperand(module, TESTED, md_node(context, texts.items, texts.count));
    ir_values_free(&texts);
}

void link_take_tested(LLVMModuleRef module, clp_list *words)
{
    ir_values nodes = md_of_module(module, TESTED);
    for (size_t n = 0; n < nodes.count; n++)
        for (unsigned i = 0; i < md_count(nodes.items[n]); i++)
            clp_list_add_once(words, md_text(nodes.items[n], i));
    seam_erase_named_metadata(module, TESTED);
    ir_values_free(&nodes);
}
