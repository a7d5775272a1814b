/* What a cached binary depends on. A key is the digest of a text with all of it. */
#ifndef CLP_KEY_H
#define CLP_KEY_H

#include "base/buffer.h"

/* Adds bytes of any size to the text of a key. */
void clp_key_add(clp_buf *text, const char *name, clp_span bytes);
/* Adds parsed build options, so that spelling, -I and the order of unrelated ones do not count. */
void clp_key_add_options(clp_buf *text, const clp_list *options);
/* Adds the variables that may change what a driver compiles. False, with the reason, when one of
 * them makes the driver read files that the key cannot cover. */
bool clp_key_add_environment(clp_buf *text, clp_buf *reason);
/* Whether what a driver makes of flattened source and these options depends on nothing else. */
bool clp_key_covers_source(clp_span flat, const clp_list *options, clp_buf *reason);

#endif
