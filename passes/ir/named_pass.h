/* One of clpipe's own passes, as --passes takes it and `clpipe passes` lists it. */
#ifndef PASSES_NAMED_PASS_H
#define PASSES_NAMED_PASS_H

#include "ir/ir.h"

/* A row has one of the three functions, or `steps`. A function that can fail appends the reason to
 * `error` and returns false. A table ends with a row of zeros. */
typedef struct named_pass {
    const char *name, *help;
    void (*run)(LLVMModuleRef module);
    bool (*try_module)(LLVMModuleRef module, clp_buf *error);
    bool (*try_function)(LLVMValueRef function, clp_buf *error); /* each one with a body */
    const struct named_pass *steps;                              /* a table to run in order */
    /* Optional. Whether this build needs it when its table runs. Named alone, it always runs. */
    bool (*is_needed)(void);
    /* Its result is the same program only to the step that follows it, so --passes takes it only
     * with --stop-after=optimise. */
    bool needs_stop;
} named_pass;

bool named_pass_run(const named_pass *pass, LLVMModuleRef module, clp_buf *error);
/* Runs a table in order, up to the first pass that fails. */
bool named_pass_run_all(const named_pass *table, LLVMModuleRef module, clp_buf *error);

#endif
