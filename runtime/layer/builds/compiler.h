/* Runs clpipe's compiler for a builder.
 *
 * clpipe-cc compiles for the real device, with the driver's macros, the application's options and
 * then the flags. Its output is cached, as load/compiles.h says. A request that has no forms or no
 * build options gets the builder's. One that has neither source nor a module is the link of the
 * objects in the program's build.
 *
 * The compiler's log goes to the build log. After a failure it goes to the builder's `problem`. */
#ifndef CLP_LAYER_COMPILER_H
#define CLP_LAYER_COMPILER_H

#include "compile/spawn.h"
#include "layer/builds/builder.h"

/* A way to fill the empty `output` with what the request asks for. */
typedef bool layer_compile_step(layer_builder *builder, clp_compile_request request,
                                clp_buf *output);

/* Starts the compiler, whatever the cache has. */
layer_compile_step layer_run_compiler;
/* Fills the empty `output` from the cache, or else by `step`. */
bool layer_compile_cached(layer_builder *builder, clp_compile_request request,
                          layer_compile_step *step, clp_buf *output);
/* Whether the cache has the output. It may add to `problem`. */
bool layer_is_compile_cached(layer_builder *builder, clp_compile_request request);

/* One of the checks that those make: that clpipe knows the application's options. */
bool layer_check_options(layer_builder *builder);

#endif
