#include "layer/common/shortage.h"

#include "base/buffer.h"

static _Thread_local unsigned failures;

static void count_failure(void)
{
    failures++;
}

void layer_start_counting_failed_allocations(void)
{
    clp_on_out_of_memory = count_failure;
}

unsigned layer_failed_allocations(void)
{
    return failures;
}
