/* Pass plugins. LLVM's classes change with each major version, and LLVM itself checks only the
 * version of the plugins' interface. So a plugin for another LLVM loads, and then does nothing or
 * crashes. This looks in the plugin's file for signs of its LLVM before it loads the plugin. */
#ifndef PASSES_PLUGINS_H
#define PASSES_PLUGINS_H

#include "base/buffer.h"

/* Loads each plugin, so that -mllvm knows its options. False when a plugin does not load, or its
 * file shows that it is for another LLVM. */
bool plugins_load(const clp_list *paths, clp_buf *error);
/* Appends a sentence on which LLVM a plugin must be built for. `error` has a message already, about
 * a failure that a plugin for another LLVM could cause. */
void plugins_advise(clp_buf *error);

#endif
