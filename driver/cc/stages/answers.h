/* Makes the program see a real driver's macros. With --device or a saved profile, the command has
 * asked the driver about each macro that the program may test, and passes on each *answer* as a
 * --driver-macro. Here the answers become directives that go before the source:
 *
 *     -cl_khr_fp16             #undef cl_khr_fp16
 *     __NV_CL_C_VERSION=120    #define __NV_CL_C_VERSION 120
 *
 * The user's own -D, -U, --late and -cl-ext override an answer. */
#ifndef CC_ANSWERS_H
#define CC_ANSWERS_H

#include "cc/job/unit.h"

/* Appends the directives for this source file to `prelude`. */
void answers_write_prelude(unit *u, const char *path, clp_span source, clp_buf *prelude);

/* Whether the source gets the macro from -D, -U or --late, whatever the driver. */
bool is_set_by_options(const unit *u, const char *name);
/* The last word of -cl-ext that names the macro, with its sign, or NULL. */
const char *word_in_cl_ext(const code_options *o, const char *name);

#endif
