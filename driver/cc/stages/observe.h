/* Shows what the optimiser does: remarks, --stats, --print-changed and --opt-bisect-limit. */
#ifndef CC_OBSERVE_H
#define CC_OBSERVE_H

#include "cc/job/unit.h"
#include "pipeline/pipeline.h"

/* Checks --json and the patterns of -Rpass, and tells LLVM. Once, before any job. */
exit_status observe_prepare(const compile_options *o);
bool observe_has_remarks(const compile_options *o);
/* Prints the remark if a pattern asks for that pass, unless it was given already. */
void observe_remark(unit *u, note_kind kind, const char *pass, const char *text);

/* Around the pipeline. The first sets the hooks in `config`. */
void observe_start(unit *u, pipeline_config *config);
void observe_finish(unit *u);

#endif
