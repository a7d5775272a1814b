/* Spells the options of a chosen image for the load's driver. A compiled image has had most options
 * applied already, and a driver may refuse those, so the tables of options, forms and drivers say
 * which ones it gets. */
#ifndef CLP_HANDOVER_H
#define CLP_HANDOVER_H

#include "load/load.h"

/* Appends the text for clBuildProgram to `options`, with those that are only hints if `has_hints`.
 * `source` stays empty, unless a macro cannot be given as an option. It then gets the image's text,
 * with directives for such macros before each unit. */
void clp_handover_write(const clp_load *load, const clp_image *image, bool has_hints,
                        clp_buf *options, clp_buf *source);
/* Whether `has_hints` makes a difference. */
bool clp_handover_has_hints(const clp_load *load, const clp_image *image);
/* Appends the options for a build of that binary: those `given`, and any that the driver needs. */
void clp_handover_binary_options(const clp_driver *driver, clp_span binary, const char *given,
                                 clp_buf *options);

#endif
