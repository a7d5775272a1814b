/* Takes a path apart, by this system's separators. Nothing here looks at the file itself, and the
 * results borrow from the path. In "src/k.cl" the folder is "src", the base is "k.cl", the stem is
 * "k" and the ending is ".cl". */
#ifndef CLP_PATHS_H
#define CLP_PATHS_H

#include "base/buffer.h"

/* What follows the last separator. */
const char *clp_path_base(const char *path);
/* The base from its last dot on, or "". A dot that starts the base starts no ending. */
const char *clp_path_ending(const char *path);
/* The base name less its ending. */
clp_span clp_path_stem(const char *path);
/* What comes before the last separator. That is "." for a path with none, and "/" for "/k.cl". */
clp_span clp_path_folder(const char *path);

#endif
