/* What the layer keeps of each object in a program, for clpipe's link of it.
 *
 * The form that the link will take is not known when an object is compiled. Most links take the
 * device's best form, so that is what the object is compiled for at once. For any other, its text
 * is kept, and is compiled when the need arises. */
#ifndef CLP_LAYER_OBJECTS_H
#define CLP_LAYER_OBJECTS_H

#include "base/buffer.h"

/* Any of these may be empty. */
typedef struct {
    clp_buf portable; /* bitcode that links to any form, for any device */
    clp_buf for_gpu;  /* bitcode for a GPU's own target, which may hold inline assembly */
    clp_buf arch;     /* that GPU's architecture */
    clp_buf text;     /* the source with its headers in place, since their files may go */
    clp_buf options;  /* for `text`, as the application gave them */
} layer_object;

typedef struct {
    layer_object *items;
    size_t count, capacity;
} layer_objects;

/* Adds an empty object, which lasts until the next is added. NULL if memory runs out. */
layer_object *layer_objects_add(layer_objects *objects);
/* Adds a copy of each of `more`. */
void layer_objects_extend(layer_objects *objects, const layer_objects *more);
/* Appends all that the objects hold to the text of a key. */
void layer_objects_identify(const layer_objects *objects, clp_buf *text);
void layer_objects_free(layer_objects *objects);

#endif
