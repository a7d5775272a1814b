/* The value of --vary, NAME=V1,V2: a macro and the values that it is to have, one at a time. A
 * compile makes a variant for each, and the tuner tries each. */
#ifndef DRIVER_VARY_H
#define DRIVER_VARY_H

#include "common/message.h"

typedef struct {
    clp_span name; /* borrowed from the text */
    /* The option -DNAME=VALUE for each value, with none twice. An empty value gives "", which
     * leaves the macro undefined. */
    clp_list options;
} varied_macro;

/* The caller frees `options`, even after failure. */
exit_status vary_parse(const char *text, varied_macro *macro);

#endif
