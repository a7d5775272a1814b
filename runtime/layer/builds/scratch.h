/* A private folder for what exists only in memory, and must be read as a file: the header programs
 * of a compile, and the objects that clpipe links. */
#ifndef CLP_LAYER_SCRATCH_H
#define CLP_LAYER_SCRATCH_H

#include "base/buffer.h"

/* `scratch` is the folder's path. It starts empty, and the first file makes the folder. */
bool layer_scratch_add(clp_buf *scratch, const char *name, clp_span data, clp_buf *reason);
/* Drops the folder's path, which differs each time, from the text of a key. */
void layer_scratch_hide(const clp_buf *scratch, clp_buf *text);
/* Deletes the folder, if it was made. */
void layer_scratch_free(clp_buf *scratch);

#endif
