/* Turns UTF-16 and UTF-32, in which some editors save source, into UTF-8. The system's converters
 * do not serve: iconv is missing before Android 9, and Windows has none for UTF-32. */
#ifndef CLP_WIDE_TEXT_H
#define CLP_WIDE_TEXT_H

#include "base/buffer.h"

typedef struct {
    size_t unit_size; /* 2 or 4 */
    bool is_big_endian;
} clp_wide_encoding;

/* Appends `text`, which is whole units. False, with a part appended, if it is not valid. */
bool clp_decode_wide(clp_wide_encoding encoding, clp_span text, clp_buf *out);

#endif
