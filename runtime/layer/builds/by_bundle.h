/* Serves a program from the bundle that was compiled from its capture, as `clpipe exec --bundles`
 * asks. The bundle's file has the program's name, so both functions come after layer_name. Each
 * sets the builder's `problem` when it returns false. */
#ifndef CLP_LAYER_BY_BUNDLE_H
#define CLP_LAYER_BY_BUNDLE_H

#include "layer/builds/builder.h"

/* Makes the program stand for its bundle. */
bool layer_serve_captured(layer_builder *builder);
/* An object has no bundle of its own. This says whether the folder marks it as one that clpipe has
 * compiled, so that a bundle may stand for its link. */
bool layer_has_captured_object(layer_builder *builder);

#endif
