/* LLVM's pass manager, with hooks for C. LLVM-C can only run a list of passes from start to end.
 * Here the caller also hears of each pass before it runs and may forbid it, adds passes that are
 * written in C, and extends the presets, such as default<O2>.
 *
 * Two settings are fixed in passes.cpp, since they hold for every kernel and only C++ can make
 * them: no function is taken for one of the C library's, and no profile of calls is written. */
#ifndef SEAM_PASSES_H
#define SEAM_PASSES_H

#include "seam/analyses.h"
#include "seam/loops.h"

#include <llvm-c/TargetMachine.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct seam_pipeline seam_pipeline;

/* The names, in --passes, of the two function passes of seam_pipeline_options. */
#define SEAM_ACCUMULATORS_PASS "version-accumulators"
#define SEAM_HOISTING_PASS "hoist-loads"

/* The level of a preset that is being built. */
typedef struct {
    unsigned speed;   /* 0 to 3 */
    bool is_for_size; /* Os or Oz, whose speed is 2 */
} seam_preset;

/* Where a preset takes more passes. The last unrolling comes between the two. */
typedef enum { SEAM_BEFORE_VECTORISERS, SEAM_AT_END } seam_preset_place;

/* A pass that is about to run. LLVM does not ask about those that it marks as required. */
typedef struct {
    const char *name;      /* as --passes spells it, or its class when it has no such name */
    LLVMValueRef function; /* NULL for a pass over the module or a cycle of calls */
    seam_loop *loop;       /* NULL unless it is a loop pass */
    bool is_plugin;        /* LLVM knows only its class, as with the passes of plugins */
    const void *unit;      /* private to the seam */
    seam_pipeline *pipeline;
} seam_pass;

typedef struct {
    LLVMTargetMachineRef machine; /* NULL for a target with no cost model */
    bool vectorise;               /* whether presets run the loop and SLP vectorisers */
    /* A bit for each of a set of address spaces, no two of which share memory. */
    unsigned disjoint_spaces;
    void *user; /* is passed to the hooks */
    /* Optional. Returns whether the pass may run. It may edit attributes and loop metadata, and add
     * calls that touch no memory. */
    bool (*before_pass)(void *user, const seam_pass *pass);
    /* Optional. Hears of each pass that has run, and whether it may have changed something. */
    void (*after_pass)(void *user, const char *name, bool may_have_changed);
    /* Runs a pass that was given to seam_pipeline_register. */
    void (*run_own)(void *user, const char *name, const void *pass, LLVMModuleRef module);
    /* Optional. What SEAM_ACCUMULATORS_PASS and SEAM_HOISTING_PASS do. */
    seam_function_pass *version_accumulators, *hoist_loads;
    /* Optional. Gives valid function passes, in opt's syntax, to add to a preset, or NULL. */
    const char *(*extend_preset)(seam_preset_place place, seam_preset preset);
} seam_pipeline_options;

seam_pipeline *seam_pipeline_new(const seam_pipeline_options *options);
void seam_pipeline_free(seam_pipeline *pipeline);
/* Offers a plugin's passes to the pipeline. With NULL for that, only the plugin's options become
 * known to LLVM. */
bool seam_pipeline_load_plugin(seam_pipeline *pipeline, const char *path, seam_writer error);
/* Makes `name` a module pass that hands `pass` to `run_own`. Both must outlive the pipeline. */
void seam_pipeline_register(seam_pipeline *pipeline, const char *name, const void *pass);
/* Appends passes written in opt's syntax. A preset heeds `vectorise` only if it is given alone. */
bool seam_pipeline_parse(seam_pipeline *pipeline, const char *text, seam_writer error);
/* Writes the passes in opt's syntax, with the presets spelled out. */
void seam_pipeline_print(seam_pipeline *pipeline, seam_writer out);
/* LLVM's pass names: a heading that ends in a colon, then its passes, indented, one a line. */
void seam_pipeline_list(seam_pipeline *pipeline, seam_writer out);
/* Runs the passes; call it once. `shares_variables` says that work-items wait for each other, so
 * that across a call any variable may change, even one whose address the callee cannot know. */
void seam_pipeline_run(seam_pipeline *pipeline, LLVMModuleRef module, bool shares_variables);

/* Runs function passes on one function, with no target machine and no hooks. The text must be
 * clpipe's own: a mistake in it aborts. */
void seam_run_passes(LLVMValueRef function, const char *text);

/* The loops of `pass->function`, valid until the hook returns. */
const seam_loop_tree *seam_pass_loops(const seam_pass *pass);
/* For a pass over a cycle of calls, such as the inliner: function `index` of that cycle. NULL past
 * the last, and for any other pass. */
LLVMValueRef seam_pass_cycle_function(const seam_pass *pass, size_t index);

LLVM_C_EXTERN_C_END

#endif
