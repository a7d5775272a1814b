/* Makes Oclgrind's reports quote the right line of a bundle's source.
 *
 * Oclgrind takes a line's number from #line, and then quotes the line with that number in the text
 * that it was given. With headers put in place, that is some other line. So a listing of comments
 * goes first, whose line N quotes line N of each file:
 *
 *     // a.h: float twice(float x);  // k.cl: p[i] = twice(p[i]);
 */
#ifndef CLP_LISTING_H
#define CLP_LISTING_H

#include "base/buffer.h"

/* Appends the source, with a listing before each of its units (units.h) that has a #line. */
void clp_add_listing(clp_span units, clp_buf *out);

#endif
