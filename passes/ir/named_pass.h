/* One of clpipe's own passes, as --passes takes it and `clpipe passes` lists it. */
#ifndef PASSES_NAMED_PASS_H
#define PASSES_NAMED_PASS_H

#include "ir/ir.h"

/* A row has one of the five functions, or `steps`. A function that can fail appends the reason to
 * `error` and returns false. A table ends with a row of zeros. */
typedef struct named_pass {
    const char *name, *help;
    void (*run)(LLVMModuleRef module);
    void (*run_function)(LLVMValueRef function); /* each one with a body */
    bool (*try_module)(LLVMModuleRef module, clp_buf *error);
    bool (*try_function)(LLVMValueRef function, clp_buf *error);
    /* Appends a mended copy of a back end's assembly. Only gpu_write runs such a row. */
    void (*edit)(const char *assembly, clp_buf *out);
    const struct named_pass *steps; /* a table to run in order */
    /* Optional. Whether this build needs it when its table runs. Named alone, it always runs. */
    bool (*is_needed)(void);
    /* Optional, and as `is_needed`. The major versions of LLVM that have the fault that it mends.
     */
    struct {
        unsigned first, last;
    } llvms;
    /* Optional, with `run_function`. A back end makes new shapes on its way, so a mend may have to
     * run within it, before its pass of this name. */
    const char *precedes;
    /* Its result is the same program only to the step that follows it, so --passes takes it only
     * with --stop-after=optimise. */
    bool needs_stop;
} named_pass;

bool named_pass_is_needed(const named_pass *pass);
bool named_pass_run(const named_pass *pass, LLVMModuleRef module, clp_buf *error);
/* Runs a table in order, up to the first pass that fails. */
bool named_pass_run_all(const named_pass *table, LLVMModuleRef module, clp_buf *error);

#endif
