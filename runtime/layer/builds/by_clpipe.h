/* Serves a program through clpipe's own compiler, as `clpipe exec --flags` asks.
 *
 * clpipe-cc compiles for the real device, with the driver's macros, the application's options and
 * then the flags. Its output has an entry of its own in the cache, beside the binary that the
 * driver makes of it, since not every driver's binary is saved.
 *
 * The compiler's log goes to the build log. After a failure it goes to the builder's `problem`. */
#ifndef CLP_LAYER_BY_CLPIPE_H
#define CLP_LAYER_BY_CLPIPE_H

#include "layer/builds/builder.h"

/* Makes the program stand for what clpipe makes of its source. */
bool layer_serve_compiled(layer_builder *builder);
/* Compiles the program's source to an object for a later link. */
bool layer_compile_bitcode(layer_builder *builder, clp_buf *bitcode);
/* Makes the program stand for what clpipe makes of the `objects` in its build. */
bool layer_serve_linked(layer_builder *builder);
/* Whether the cache has what clpipe makes of those objects. */
bool layer_has_linked_before(layer_builder *builder);

#endif
