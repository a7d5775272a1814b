/* The ways in which a build can end: served from the cache or from a bundle, built by the driver,
 * or refused. Each leaves its result in the program's `build`, and is counted in the summary.
 *
 * A parameter `start` says when the work began whose time is to be counted, by clp_os_seconds. */
#ifndef CLP_LAYER_OUTCOMES_H
#define CLP_LAYER_OUTCOMES_H

#include "layer/builds/builder.h"

/* Makes the program stand for the cache's entry, if there is one. The build's lookup is open after
 * a miss too. `identity` and `unknown_inputs` are as for clp_lookup_open. */
bool layer_serve_cached(layer_builder *builder, clp_span identity, const char *unknown_inputs,
                        double start);
/* Makes the program stand for the best image of the bundle. False with `problem` set. That is also
 * the result for a coarsened bundle, whose kernels become copies; it sets `was_coarsened`. */
bool layer_serve_bundle(layer_builder *builder, clp_span bundle);

/* After a miss, tells the lookup that the driver has made `native`. A later hit will build the
 * binary with `options`. */
void layer_note_built(layer_builder *builder, const char *options, double start);
/* Counts a success, as `event` unless it is a hit or a part. What was not a hit is saved now, or
 * after the launches where those add to the binary. */
void layer_finish(layer_builder *builder, cl_program program, const char *event, double start);
/* Warns that the driver built what clpipe could not, and puts `problem` in the build log. */
void layer_note_fallback(layer_builder *builder);

/* Fails the build with `problem` as its log, as --strict asks. Returns `error`. */
cl_int layer_refuse(layer_builder *builder, cl_int error);

#endif
