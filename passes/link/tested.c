/* An image may only be loaded where the driver's macros give the answers that its source was
 * compiled with. So a bundle lists the macros that the source tested, and an object must carry that
 * list to the bundle that it is linked into.
 *
 * The list is named metadata, with a node of strings for each object. LLVM's linker appends such
 * nodes, so a linked module has the lists of all its inputs. driver/cc/stages/macros.c decides what
 * the words are. */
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
