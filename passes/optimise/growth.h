/* Hard limits on unrolling and inlining. They watch LLVM's own unrollers and inliner from outside,
 * so they hold in any pipeline, and they mark what they held back, so that drivers do so too. */
#ifndef PASSES_GROWTH_H
#define PASSES_GROWTH_H

#include "ir/ir.h"
#include "seam/passes.h"

#define NO_LIMIT UINT64_MAX

/* Drivers take seconds over a nest of this many instructions. */
enum { SLOW_NEST_SIZE = 10000 };

typedef enum { NOTE_WARNING, NOTE_PASSED, NOTE_MISSED } note_kind;

typedef struct {
    uint64_t unroll_threshold;        /* instructions in a nest */
    uint64_t pragma_unroll_threshold; /* the same for loops with a pragma */
    uint64_t unroll_max_count;        /* copies of a body */
    uint64_t inline_threshold;
    bool no_unrolling;
    bool explains; /* also says why LLVM itself left a loop rolled, which takes an analysis */
    /* Hears warnings and the reason for each decision. `place` is FILE:LINE:COLUMN, or "". */
    void (*note)(void *user, note_kind kind, const char *place, const char *message);
    void *user;
} limits;

/* unroll_limit.c. Before the pipeline: records where each loop is, since debug data may then go. */
void unroll_limit_start(LLVMModuleRef module);
/* Lets LLVM unroll as far as the limits allow, where that is further than `level` would go. */
void unroll_limit_raise(const limits *limits, const char *level);
/* Whether an unrolling pass may run. Any other pass may. */
bool unroll_limit_allows(const limits *limits, const seam_pass *pass);
/* After the pipeline: marks the loops that the driver must leave rolled. */
void unroll_limit_finish(const limits *limits, LLVMModuleRef module);

/* inline_limit.c. Before an inlining pass, marks the callees that are too large. */
void inline_limit_apply(const limits *limits, const seam_pass *pass);
/* After the pipeline: marks the functions that the driver must leave as calls. */
void inline_limit_finish(const limits *limits, LLVMModuleRef module);

#endif
