/* Numbers as C spells them, whatever the application's locale is. */
#ifndef CLP_LITERAL_H
#define CLP_LITERAL_H

#include "format/numbers.h"

/* Takes a sign, brackets, any base and any suffix, and gives the bits that C's cast to that type
 * would. False for other text, a value out of range, and a floating one for an integer type. */
bool clp_literal_parse(const clp_scalar_type *type, clp_span text, uint64_t *bits);

#endif
