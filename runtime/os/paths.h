/* The parts of a path, by this system's separators. Nothing here looks at the file itself. */
#ifndef CLP_PATHS_H
#define CLP_PATHS_H

#include "base/buffer.h"

/* What follows the last separator. */
const char *clp_path_base(const char *path);
/* The ending with its dot, or "". */
const char *clp_path_ending(const char *path);
/* The base name less its ending. */
clp_span clp_path_stem(const char *path);
/* The folder part, or ".". */
clp_span clp_path_folder(const char *path);

#endif
