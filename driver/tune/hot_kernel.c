#include "tune/hot_kernel.h"

bool hot_kernel_has_new_copy(const hot_kernel *k)
{
    return k->gain > 0 && !k->earlier.staying.count;
}

candidate *hot_kernel_winner(const hot_kernel *k)
{
    return k->gain > 0 ? k->search.leader : &k->search.subject->reference;
}

clp_buf hot_kernel_file_name(const hot_kernel *k)
{
    const clp_recorded *recorded = &k->search.subject->work.kernel;
    clp_buf name = {0};
    clp_buf_printf(&name, "%s.%s.%s" CLP_TUNED_ENDING, recorded->program.data,
                   k->search.e->device.digest.hex,
                   clp_digest_of(clp_buf_span(&recorded->name)).hex);
    return name;
}

void hot_kernel_free(hot_kernel *k)
{
    search_free(&k->search);
    clp_buf_free(&k->label);
    clp_buf_free(&k->why_left);
    clp_tuned_free(&k->earlier.staying);
    clp_buf_free(&k->earlier.file);
    clp_list_free(&k->earlier.why_gone);
}
