/* Turns source text, however an editor saved it, into the UTF-8 that compilers expect. */
#ifndef CLP_TEXT_H
#define CLP_TEXT_H

#include "base/buffer.h"

/* Appends the clean form of `raw` to `out`. It decodes UTF-16 and UTF-32, makes every line end in
 * LF, and drops byte order marks and trailing NUL or Ctrl-Z. Outside literals it also reads stray
 * bytes as Latin-1 and turns Unicode spaces into plain ones. Literals keep their bytes, and every
 * line keeps its number. False when `raw` is not text. */
bool clp_clean_text(clp_span raw, clp_buf *out);

#endif
