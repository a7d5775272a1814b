/* Makes clpipe's objects, and links them.
 *
 * An object from source is a raw object (driver/cc/stages/raw_objects.h): only the link optimises.
 * Where the link is to give a GPU's own code, the source is compiled for that GPU, so it may hold
 * inline assembly and the vendor's builtins. An object from SPIR-V is portable. To join such
 * objects it is retargeted, and where it cannot be, all objects are linked as portable ones. */
#ifndef CLP_LAYER_LINK_OBJECTS_H
#define CLP_LAYER_LINK_OBJECTS_H

#include "layer/builds/compiler.h"

/* Compiles the program's source into `object`, for the builder's `form`. If the object has no text
 * to compile later, it gets portable bitcode too. */
bool layer_compile_object(layer_builder *builder, layer_object *object);
/* Gives each object of the program's build its portable bitcode. */
bool layer_make_objects_portable(layer_builder *builder);

/* Whether every input of a link has given its objects. It sets `problem` if not. */
bool layer_check_objects(layer_builder *builder);
/* Links the objects of the program's build to the builder's `form`. */
layer_compile_step layer_link_objects;

#endif
