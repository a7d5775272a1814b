/* Turns source text, however an editor saved it, into the UTF-8 that compilers expect. */
#ifndef CLP_TEXT_H
#define CLP_TEXT_H

#include "base/buffer.h"

/* For messages, after the name of a file that clp_clean_text has refused. */
#define CLP_NOT_TEXT "is not text; if it is UTF-16 or UTF-32, it needs a byte order mark"

/* Appends the clean form of `raw` to `out`, in which every line keeps its number.
 *
 * A byte order mark of UTF-16 or UTF-32 has the text decoded from that; other bytes are not
 * decoded. Every line then ends in LF, and a trailing NUL or Ctrl-Z is dropped. Outside literals,
 * Unicode's spaces become plain ones, and those of no width, such as the mark itself, are dropped.
 *
 * False when there is a NUL inside, as in wide text with no mark, or the decoding fails. */
bool clp_clean_text(clp_span raw, clp_buf *out);

#endif
