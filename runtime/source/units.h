/* A bundle's source may be several translation units, with a NUL between each two. */
#ifndef CLP_UNITS_H
#define CLP_UNITS_H

#include "base/buffer.h"

#include <string.h>

/* The unit that starts at `offset`. The next one starts a byte after its end. */
static inline clp_span clp_unit_at(clp_span units, size_t offset)
{
    CLP_ASSERT(offset <= units.size);
    return (clp_span){units.data + offset, strnlen(units.data + offset, units.size - offset)};
}

#endif
