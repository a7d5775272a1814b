/* The counts that --stats prints: how much code and memory a kernel has, together with the
 * functions that it calls. A function counts once, however often it is called. */
#ifndef PASSES_STATS_H
#define PASSES_STATS_H

#include "ir/ir.h"

enum {
    STAT_INSTRUCTIONS,
    STAT_LOOPS,
    STAT_ACCESSES,      /* instructions and calls of builtins that read or write memory */
    STAT_PRIVATE_BYTES, /* of the variables that the optimiser has left in memory */
    STAT_LOCAL_BYTES,   /* of variables; the size of a local argument is the launch's to give */
    STAT_COUNT
};

typedef struct {
    uint64_t counts[STAT_COUNT];
} kernel_stats;

kernel_stats stats_of(LLVMValueRef kernel);

#endif
