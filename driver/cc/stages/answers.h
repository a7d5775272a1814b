/* Sets the macros that a real driver was asked about as that driver has them. */
#ifndef CC_ANSWERS_H
#define CC_ANSWERS_H

#include "cc/job/unit.h"

/* Adds directives for the answers of --driver-macro, to go before this source. */
void answers_write_prelude(unit *u, const char *path, clp_span source, clp_buf *prelude);

/* Whether the source gets the macro from -D, -U or --late, whatever the driver. */
bool is_set_by_options(const unit *u, const char *name);
/* The last word of -cl-ext that names it, with its sign, or NULL. It overrides an answer. */
const char *word_in_cl_ext(const compile_options *o, const char *name);

#endif
