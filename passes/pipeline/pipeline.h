/* The optimiser. It builds a list of passes from a preset, such as -O2, or from --passes, which may
 * mix LLVM's passes with clpipe's and with those of plugins.
 *
 * LLVM runs the list, and asks before each pass whether it may. That one hook is how clpipe's rules
 * hold in any list: --disable-pass, the limits of optimise/growth.h, and the guard of
 * optimise/convergence.h. */
#ifndef PASSES_PIPELINE_H
#define PASSES_PIPELINE_H

#include "optimise/growth.h"
#include "targets/common/target.h"

typedef struct {
    const char *level;        /* "0" to "3", "s" or "z" */
    const char *passes;       /* in opt's syntax, or NULL for the level's preset */
    const clp_list *disabled; /* the names of passes to skip */
    const clp_list *plugins;  /* their paths */
    limits limits;
    bool has_imports;     /* the module is an object, whose declarations others will define */
    bool has_aligned;     /* a kernel of the module has the fact `aligned` */
    bool is_last;         /* nothing runs after it: --stop-after=optimise */
    const target *target; /* the module's; the passes of the others are skipped */
    const char *device;   /* the words of a named device's profile, or NULL */
    LLVMTargetMachineRef machine; /* NULL for SPIR */

    /* Optional hooks, which get `limits.user`. The first can forbid a pass. The second hears of
     * each pass that may have changed the module. */
    bool (*may_run)(void *user, const seam_pass *pass);
    void (*changed)(void *user, const char *pass);
} pipeline_config;

typedef struct pipeline pipeline;

/* Returns NULL, with a message in `error`, when a plugin does not load or a pass is unknown.
 * `config` must outlive the pipeline, which can be run once. */
pipeline *pipeline_new(const pipeline_config *config, clp_buf *error);
void pipeline_free(pipeline *p);
/* Appends the passes in the syntax of --passes. */
void pipeline_print(pipeline *p, clp_buf *out);
/* Appends what `clpipe passes` shows. */
void pipeline_list(pipeline *p, clp_buf *out);
/* False when one of clpipe's passes fails, which leaves `module` unfit for use. */
bool pipeline_run(pipeline *p, LLVMModuleRef module, clp_buf *error);

#endif
