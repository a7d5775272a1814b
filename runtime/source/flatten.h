/* Puts each included file's text in place of its #include, and evaluates nothing else.
 *
 * The result needs no file, so it can go in a bundle, and what a driver compiles from it is
 * exactly what a cache key covers. Both sides of every #if stay, for the driver to choose. */
#ifndef CLP_FLATTEN_H
#define CLP_FLATTEN_H

#include "base/strings.h"

typedef struct {
    /* Build options as clp_options_parse gives them. -I and -D count. Headers are sought beside
     * the includer (for quotes), in the -I folders, and in the current folder. */
    const clp_list *options;
    /* Optional: the file that a macro's #include on that line led to, or NULL. */
    const char *(*resolve)(void *user, const char *includer, unsigned line);
    void *user;
    clp_list *files;   /* optional: gets the path of each header read, once */
    bool hide_folders; /* #line directives give base names only */

    bool used_macro; /* set when the result holds a header that a macro named */
    bool is_open; /* set when the result keeps an #include of an unknown name, or a certain one */
    bool is_ambiguous; /* set when some name matches different files in several folders */
} clp_flattening;

/* `text` is clean; `path` may be NULL. False, with the reason, when the result cannot be trusted:
 * the caller must then use the original text. */
bool clp_flatten(clp_flattening *how, const char *path, clp_span text, clp_buf *out,
                 clp_buf *reason);

#endif
