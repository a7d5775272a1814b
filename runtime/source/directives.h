/* Finds the preprocessing directives in clean source text (text.h), without evaluating any. The
 * runtime has no preprocessor, so this is how it learns of a program's headers and conditions. It
 * reads comments, literals and joined lines as a compiler does, so that no '#' in those counts. */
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
    bool ends_in_code; /* there is code after the last directive */
    /* The text has trigraphs, raw strings or an open comment, so directives may have been
     * missed. */
    bool is_uncertain;
    clp_list texts; /* owns the directives' strings */
} clp_directives;

/* False when memory runs out. Free the result either way. */
bool clp_find_directives(clp_span text, clp_directives *out);
/* How many conditions are open after the directive, where `depth` were before it. A stray #endif
 * makes the number wrap around. */
size_t clp_depth_after(const clp_directive *directive, size_t depth);
/* What follows #define in an include guard that spans the whole file, or NULL. */
const char *clp_include_guard(const clp_directives *all);
void clp_directives_free(clp_directives *directives);

/* Appends the text with one space in place of each run of comments and white space, and none at
 * its ends. Only the line ends of directives stay. */
void clp_copy_bare_code(clp_span text, clp_buf *out);

#endif
