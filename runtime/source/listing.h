/* Oclgrind takes a line's number from #line, and its text from that place in what it was given. */
#ifndef CLP_LISTING_H
#define CLP_LISTING_H

#include "base/buffer.h"

/* Appends the source with a comment before each unit, whose line N quotes line N of each of its
 * files. Units have a NUL between each two. */
void clp_add_listing(clp_span units, clp_buf *out);

#endif
