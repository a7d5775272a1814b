/* What a kernel holds, with the functions that it calls. */
#ifndef PASSES_STATS_H
#define PASSES_STATS_H

#include "ir/ir.h"

enum {
    STAT_INSTRUCTIONS,
    STAT_LOOPS,
    STAT_ACCESSES,
    STAT_PRIVATE_BYTES,
    STAT_LOCAL_BYTES,
    STAT_COUNT
};

typedef struct {
    uint64_t counts[STAT_COUNT];
} kernel_stats;

kernel_stats stats_of(LLVMValueRef kernel);

#endif
