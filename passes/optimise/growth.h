/* Hard limits on unrolling and inlining, the two things that make a kernel grow. The pipeline calls
 * these functions around LLVM's own unrollers and inliner, so the limits hold whatever --passes
 * says. What they held back is marked in the output, so that a driver's optimiser holds it back
 * too.
 *
 * A *nest* is an outermost loop with all the loops inside it. */
#ifndef PASSES_GROWTH_H
#define PASSES_GROWTH_H

#include "ir/ir.h"
#include "seam/passes.h"

#define NO_LIMIT UINT64_MAX

/* Drivers take seconds over a nest of this many instructions. */
enum { SLOW_NEST_SIZE = 10000 };

/* A warning, or a remark on an optimisation that was made or missed, as -Rpass shows them. */
typedef enum { NOTE_WARNING, NOTE_PASSED, NOTE_MISSED } note_kind;

/* Each number may be NO_LIMIT. */
typedef struct {
    uint64_t unroll_threshold;        /* instructions in a nest */
    uint64_t pragma_unroll_threshold; /* takes its place for loops with a pragma */
    uint64_t unroll_max_count;        /* copies of a loop's body */
    uint64_t inline_threshold;        /* instructions in a function that is inlined */
    bool no_unrolling;
    bool explains; /* also note why LLVM itself left a loop rolled, which takes an analysis */
    /* Hears warnings and the reason for each decision. `place` is FILE:LINE:COLUMN, or "". */
    void (*note)(void *user, note_kind kind, const char *place, const char *message);
    void *user;
} limits;

#define NO_LIMITS                                                                                  \
    ((limits){.unroll_threshold = NO_LIMIT,                                                        \
              .pragma_unroll_threshold = NO_LIMIT,                                                 \
              .unroll_max_count = NO_LIMIT,                                                        \
              .inline_threshold = NO_LIMIT})

/* unroll_limit.c. Before the pipeline: records where each loop is, since debug data may then go. */
void unroll_limit_start(LLVMModuleRef module);
/* Whether any loop is under a limit. */
bool unroll_limit_exists(const limits *limits);
/* Raises LLVM's own thresholds, where a limit allows more than the -O `level` would unroll. */
void unroll_limit_raise(const limits *limits, const char *level);
/* Before each pass: whether it may run. Before an unroller, this also marks the loops that must
 * stay rolled. */
bool unroll_limit_allows(const limits *limits, const seam_pass *pass);
/* After the pipeline: marks the loops that the driver must leave rolled. */
void unroll_limit_finish(const limits *limits, LLVMModuleRef module);

/* inline_limit.c. Before each pass: if that is the inliner, marks the callees that are too large.
 */
void inline_limit_apply(const limits *limits, const seam_pass *pass);
/* After the pipeline: marks the functions that the driver must leave as calls. */
void inline_limit_finish(const limits *limits, LLVMModuleRef module);

/* inline_budget.c. Before each pass: if that is the inliner, and no limit is given, marks the calls
 * that it must inline. `budget` is the target's `inlining_budget`. */
void inline_budget_apply(const limits *limits, size_t budget, const seam_pass *pass);

#endif
