/* Reads the value of a late constant, such as the (-0x10u) or 1.5e3f of a -D option. An image must
 * get the very bits that the driver's compiler would give that text in source, so this follows C's
 * rules for literals, whatever the application's locale is. */
#ifndef CLP_LITERAL_H
#define CLP_LITERAL_H

#include "format/numbers.h"

/* Takes a sign, brackets, any base and any suffix, and gives the bits that C's cast to that type
 * would. False for other text, a value out of range, and a floating one for an integer type. */
bool clp_literal_parse(const clp_scalar_type *type, clp_span text, uint64_t *bits);

#endif
