#include "tune/hot_kernel.h"

#include "format/tuned.h"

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
