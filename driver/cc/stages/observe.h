/* Shows the user what the optimiser does, through hooks in the pipeline: the remarks of -Rpass and
 * -Rpass-missed, --stats, --print-changed and --opt-bisect-limit. */
#ifndef CC_OBSERVE_H
#define CC_OBSERVE_H

#include "cc/job/unit.h"
#include "pipeline/pipeline.h"

/* Checks --json and the patterns of -Rpass, and turns LLVM's remarks on. Call it once, before any
 * job. */
exit_status observe_prepare(const compile_options *o);
bool observe_has_remarks(const code_options *o);
/* Whether the user wants remarks of that kind from that pass. */
bool observe_shows(note_kind kind, const char *pass);
/* Prints the remark if a pattern matches the name of its pass, unless it was given already. */
void observe_remark(unit *u, note_kind kind, const char *pass, const char *text);

/* Call these before and after the pipeline. The first sets the hooks in `config`. */
void observe_start(unit *u, pipeline_config *config);
void observe_finish(unit *u);

#endif
