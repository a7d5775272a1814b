/* LLVM's pass manager, with hooks for C. */
#ifndef SEAM_PASSES_H
#define SEAM_PASSES_H

#include "seam/loops.h"

#include <llvm-c/TargetMachine.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct seam_pipeline seam_pipeline;

/* Function passes of the seam's own: see accumulators.hpp. */
#define SEAM_ACCUMULATORS_PASS "version-accumulators"
#define SEAM_HOISTING_PASS "hoist-loads"

/* An optional pass that is about to run. */
typedef struct {
    const char *name;      /* as --passes spells it, or its class when it has no such name */
    LLVMValueRef function; /* NULL for a pass over the module or a cycle of calls */
    seam_loop *loop;       /* NULL unless it is a loop pass */
    bool is_plugin;        /* it has no such name */
    const void *unit;      /* private to the seam */
    seam_pipeline *pipeline;
} seam_pass;

typedef struct {
    LLVMTargetMachineRef machine; /* NULL for a target with no cost model */
    bool vectorise;               /* whether presets run the loop and SLP vectorisers */
    unsigned disjoint_spaces;     /* a bit for each address space that overlaps no other such */
    void *user;
    /* Optional. Returns whether the pass may run. It may edit attributes and loop metadata, and add
     * calls that touch no memory. */
    bool (*before_pass)(void *user, const seam_pass *pass);
    /* Optional. Hears of each pass that has run, and whether it may have changed something. */
    void (*after_pass)(void *user, const char *name, bool may_have_changed);
    /* Runs a registered pass. */
    void (*run_own)(void *user, const char *name, const void *pass, LLVMModuleRef module);
} seam_pipeline_options;

seam_pipeline *seam_pipeline_new(const seam_pipeline_options *options);
void seam_pipeline_free(seam_pipeline *pipeline);
/* With no pipeline, it only makes the plugin's options known to LLVM. */
bool seam_pipeline_load_plugin(seam_pipeline *pipeline, const char *path, seam_writer error);
/* Makes `name` a module pass that hands `pass` to `run_own`. Both must outlive the pipeline. */
void seam_pipeline_register(seam_pipeline *pipeline, const char *name, const void *pass);
/* Appends passes written in opt's syntax. */
bool seam_pipeline_parse(seam_pipeline *pipeline, const char *text, seam_writer error);
void seam_pipeline_print(seam_pipeline *pipeline, seam_writer out);
/* LLVM's pass names: a heading that ends in a colon, then its passes, indented, one a line. */
void seam_pipeline_list(seam_pipeline *pipeline, seam_writer out);
/* With `shares_variables`, a call may change any variable, even one whose address it cannot know.
 */
void seam_pipeline_run(seam_pipeline *pipeline, LLVMModuleRef module, bool shares_variables);

/* The loops of `pass->function`, valid until the hook returns. */
const seam_loop_tree *seam_pass_loops(const seam_pass *pass);
/* The functions of a pass over a cycle of calls. NULL past the last. */
LLVMValueRef seam_pass_cycle_function(const seam_pass *pass, size_t index);

LLVM_C_EXTERN_C_END

#endif
