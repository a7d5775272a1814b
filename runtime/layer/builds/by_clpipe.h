/* Serves a program through clpipe's own compiler, as `clpipe exec` asks with --flags and --il.
 *
 * The program gets the best form that can hold it and that the driver loads. compiler.h says how
 * each is compiled, and where the compiler's log goes. */
#ifndef CLP_LAYER_BY_CLPIPE_H
#define CLP_LAYER_BY_CLPIPE_H

#include "layer/builds/builder.h"

/* Makes the program stand for what clpipe makes of its source, or of the builder's `module`. */
bool layer_serve_compiled(layer_builder *builder);
/* Makes the program stand for what clpipe makes of the `objects` in its build. */
bool layer_serve_linked(layer_builder *builder);
/* Whether the cache has what clpipe makes of those objects. */
bool layer_has_linked_before(layer_builder *builder);

#endif
