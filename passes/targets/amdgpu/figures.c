/* Reads each kernel's use of registers and memory, for --stats. The assembly ends in the code
 * object's metadata as YAML, with an entry such as this for each kernel:
 *
 *       - .args: ...
 *         .name:           saxpy
 *         .vgpr_count:     4 */
#include "targets/amdgpu/amdgpu.h"

#include <stdlib.h>
#include <string.h>

#define KEY(name) "\n    ." name ": "

static void add_figures(target_code *code, const char *architecture, const char *entry)
{
    static const struct {
        const char *name, *key;
    } figures[] = {{"vector registers", KEY("vgpr_count")},
                   {"scalar registers", KEY("sgpr_count")},
                   {"vector spills", KEY("vgpr_spill_count")},
                   {"scalar spills", KEY("sgpr_spill_count")},
                   {"stack bytes", KEY("private_segment_fixed_size")},
                   {"local bytes", KEY("group_segment_fixed_size")}};
    const char *name = strstr(entry, KEY("name"));
    if (!name)
        return;
    clp_list words = {0};
    clp_list_split(&words, name + strlen(KEY("name")), " '\n");
    for (size_t i = 0; i < CLP_COUNT(figures); i++)
        target_add_figure(code, words.items[0], architecture, figures[i].name,
                          clp_number_after(entry, figures[i].key));
    clp_list_free(&words);
}

void amdgpu_read_figures(target_code *code, const char *architecture, const char *assembly)
{
    static const char start[] = "\n  - ";
    const char *kernels = strstr(assembly, "\namdhsa.kernels:");
    if (!kernels)
        return;
    const char *next = strstr(kernels, start);
    while (next) {
        const char *text = next + strlen(start);
        next = strstr(text, start);
        clp_buf entry = {0};
        clp_buf_puts(&entry, "\n    "); /* so that the first key looks like the others */
        clp_buf_add(&entry, text, next ? (size_t)(next - text) : strlen(text));
        add_figures(code, architecture, entry.data);
        clp_buf_free(&entry);
    }
}
