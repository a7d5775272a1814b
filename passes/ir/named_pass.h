/* The row that describes one of clpipe's own passes.
 *
 * Stages keep their passes in tables of these rows. From the same rows, `clpipe passes` lists the
 * passes and --passes finds one by name, so that each can be run and tested alone:
 *
 *   {"clang-casts", "mend wrong casts between address spaces", .run = pass_clang_casts},
 *
 * A table ends with a row of zeros. */
#ifndef PASSES_NAMED_PASS_H
#define PASSES_NAMED_PASS_H

#include "ir/ir.h"

typedef struct named_pass {
    const char *name, *help;

    /* A row sets exactly one of the next six fields. A function that takes a `function` is called
     * for each function with a body. A try_ function that fails appends the reason to `error` and
     * returns false. */
    void (*run)(LLVMModuleRef module);
    void (*run_function)(LLVMValueRef function);
    bool (*try_module)(LLVMModuleRef module, clp_buf *error);
    bool (*try_function)(LLVMValueRef function, clp_buf *error);
    /* Appends a mended copy of a back end's assembly to `out`. Only gpu_write runs such a row. */
    void (*edit)(const char *assembly, clp_buf *out);
    const struct named_pass *steps; /* a table to run in order */

    /* The other fields are optional. The next two can make a table skip the row. A pass that is
     * named in --passes runs whatever they say. */
    bool (*is_needed)(void); /* whether this build of clpipe needs the pass */
    struct {
        unsigned first, last;
    } llvms; /* the major versions of LLVM that have the fault to mend; a `last` of 0 is no limit */

    /* For a `run_function` that mends a shape which the back end itself makes on its way. The mend
     * then runs inside the back end, before the back end's pass of this name. */
    const char *precedes;
    /* Set if the pass's result means the same program only to the step that follows it in its
     * table. --passes then takes it only together with --stop-after=optimise. */
    bool needs_stop;
} named_pass;

/* Whether the pass runs when its table does, by its `is_needed` and its `llvms`. */
bool named_pass_is_needed(const named_pass *pass);
/* Runs one pass, needed or not. An `edit` row fails, since it does not work on IR. */
bool named_pass_run(const named_pass *pass, LLVMModuleRef module, clp_buf *error);
/* Runs the needed passes of a table in order, up to the first that fails. It skips `edit` rows. */
bool named_pass_run_all(const named_pass *table, LLVMModuleRef module, clp_buf *error);

#endif
