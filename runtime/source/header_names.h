/* Works out which file an #include means when a macro gives the name, as in
 *
 *     #define QUOTE(x) #x
 *     #include QUOTE(maths.h)
 *
 * No condition is evaluated, so this answers only where no condition or order of definitions could
 * change the name. */
#ifndef CLP_HEADER_NAMES_H
#define CLP_HEADER_NAMES_H

#include "base/index.h"

/* Every definition seen, whatever its place. It borrows their texts. The zero value is empty. */
typedef struct {
    clp_index names;
    struct clp_macro *items;
    size_t capacity;
} clp_macros;

/* `text` is what follows #define or -D. */
void clp_macros_define(clp_macros *macros, const char *text, bool is_option);
void clp_macros_undefine(clp_macros *macros, const char *name);
void clp_macros_free(clp_macros *macros);

/* Appends the "name" or <name> that the operand of an #include stands for. False unless that is
 * certain: each macro has one definition, and at most passes on or quotes a single argument, and
 * any macro inside the name comes from the options alone. */
bool clp_header_name(const clp_macros *macros, const char *operand, clp_buf *name);

#endif
