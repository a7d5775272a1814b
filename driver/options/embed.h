/* Writes a bundle as an array, in a file that is valid C and C++, so that an application can be
 * linked with its kernels. No text of the user's goes into the file but the symbol, which is
 * checked. */
#ifndef DRIVER_EMBED_H
#define DRIVER_EMBED_H

#include "common/message.h"

/* Appends the definitions of SYMBOL and SYMBOL_size, which are static in a header. If `symbol` is
 * NULL, it is made from `path`, the name of the output: kernels.h gives kernels_clb. */
exit_status embed_bundle(clp_span bundle, const char *path, const char *symbol, bool is_header,
                         clp_buf *out);

#endif
