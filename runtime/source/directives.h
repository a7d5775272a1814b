/* Finds the preprocessing directives in clean source text, without evaluating any. */
#ifndef CLP_DIRECTIVES_H
#define CLP_DIRECTIVES_H

#include "base/strings.h"

typedef struct {
    size_t start, end;        /* the whole line, with its comments and line end */
    unsigned line, next_line; /* of the '#', and of what follows the directive */
    const char *name;         /* such as "include" */
    const char *rest;         /* after the name, trimmed, with each comment as a space */
    bool follows_code;        /* there is code between it and the directive before */
} clp_directive;

typedef struct {
    clp_directive *items;
    size_t count, capacity;
    bool ends_in_code;
    /* The text has trigraphs, raw strings or an open comment, so directives may have been missed.
     */
    bool is_uncertain;
    clp_list texts;
} clp_directives;

/* False when memory runs out. Free the result either way. */
bool clp_find_directives(clp_span text, clp_directives *out);
/* What follows #define in an include guard that spans the whole file, or NULL. */
const char *clp_include_guard(const clp_directives *directives);
void clp_directives_free(clp_directives *directives);

#endif
