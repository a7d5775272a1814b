/* Pass plugins. LLVM's classes change with each major version, and LLVM itself checks only the
 * version of the plugins' interface. So a plugin for another LLVM loads, and then does nothing or
 * crashes. */
#ifndef PASSES_PLUGINS_H
#define PASSES_PLUGINS_H

#include "base/buffer.h"

/* Loads each, unless it shows that it is for another LLVM. -mllvm then knows their options. */
bool plugins_load(const clp_list *paths, clp_buf *error);
/* Appends which LLVM a plugin must be built for, to a message that this may explain. */
void plugins_advise(clp_buf *error);

#endif
