/* The macros that a program may get from its driver. Compiled code has fixed each one that the
 * program tested, so it stands for the source only where the driver would answer alike. */
#ifndef CLP_MACRO_NAMES_H
#define CLP_MACRO_NAMES_H

#include "base/index.h"
#include "base/strings.h"

/* Sets `name` to the first identifier in `text`, and leaves `text` after it. False if it has none.
 */
bool clp_next_identifier(clp_span *text, clp_span *name);

/* Whether the name is one that drivers keep for themselves, and on which they may differ. */
bool clp_is_drivers_name(clp_span name);
/* Whether it is that of an extension or a feature, whose macro is 1 where it is defined. */
bool clp_is_extension_name(clp_span name);
/* Whether it is a constant of the language that only some devices have, such as HALF_MAX. */
bool clp_is_optional_constant(clp_span name);
/* Whether it is __has_builtin or one of its kind. */
bool clp_is_query_operator(clp_span name);

/* Adds the names to ask a driver about: all that conditions in the source or its headers may test,
 * and the drivers' own names anywhere. It evaluates nothing, so it finds more than a compiler would
 * test, but it may miss a name that ## makes. A query, such as __has_builtin(NAME), counts as a name. `path` may be NULL. */
void clp_find_tested_names(const char *path, clp_span source, const clp_list *options,
                           clp_index *names);

#endif
