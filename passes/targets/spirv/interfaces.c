/* An entry point must list the builtin variables that it or its callees read, and from SPIR-V 1.4
 * every variable outside functions. Translator 15 misses those of callees, so the lists are made
 * anew. Any word that could be an id is followed, since listing one too many is allowed. */
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    clp_spirv_op definition; /* of a function, or of what can hold an address outside one */
    bool is_listed;
    const char *reached_by; /* the entry point that last did */
} node;

typedef struct {
    node *nodes;
    uint32_t bound;
} graph;

static graph find_nodes(clp_span module)
{
    graph g = {clp_zalloc(words_bound(module), sizeof(node)), words_bound(module)};
    bool lists_every_variable = module.data[5] >= 4, is_in_functions = false;
    FOR_WORDS (op, module) {
        bool holds_addresses = op.opcode == SpvOpVariable || op.opcode == SpvOpSpecConstantOp ||
                               op.opcode == SpvOpConstantComposite ||
                               op.opcode == SpvOpSpecConstantComposite;
        is_in_functions |= op.opcode == SpvOpFunction;
        if (is_in_functions ? op.opcode != SpvOpFunction : !holds_addresses)
            continue;
        node *n = &g.nodes[clp_spirv_word(op, 2)];
        n->definition = op;
        n->is_listed = op.opcode == SpvOpVariable &&
                       (lists_every_variable || clp_spirv_word(op, 3) == SpvStorageClassInput);
    }
    return g;
}

static void reach(const graph *g, uint32_t id, const char *entry, clp_buf *variables)
{
    node *n = id < g->bound ? &g->nodes[id] : NULL;
    if (!n || !n->definition.count || n->reached_by == entry)
        return;
    n->reached_by = entry;
    if (n->is_listed)
        words_put(variables, id);
    clp_spirv_op op = n->definition;
    do {
        for (size_t i = 1; op.opcode != SpvOpLine && i < op.count; i++)
            reach(g, clp_spirv_word(op, i), entry, variables);
        op = clp_spirv_next(op);
    } while (n->definition.opcode == SpvOpFunction && op.count && op.opcode != SpvOpFunctionEnd);
}

void spirv_list_interfaces(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    graph g = find_nodes(module);
    clp_buf variables = {0}, out = words_begin(module);
    FOR_WORDS (op, module) {
        if (op.opcode != SpvOpEntryPoint) {
            words_copy(&out, op);
            continue;
        }
        clp_buf_truncate(&variables, 0);
        reach(&g, clp_spirv_word(op, 2), op.bytes, &variables);
        size_t kept = 3 + strlen(clp_spirv_string(op, 3)) / 4 + 1;
        words_start(&out, op.opcode, kept + variables.size / 4);
        clp_buf_add(&out, op.bytes + 4, 4 * (kept - 1));
        clp_buf_add(&out, variables.data, variables.size);
    }
    words_finish(words, &out);
    clp_buf_free(&variables);
    free(g.nodes);
}
