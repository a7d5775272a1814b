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

    /* What the result turned out to have. */
    bool used_macro;   /* a header that a macro named */
    bool has_include;  /* an #include whose file was not found */
    bool is_open;      /* such an #include that is outside every #if, or of an unknown name */
    bool is_ambiguous; /* a name that matches different files in several folders */
} clp_flattening;

/* `text` is clean; `path` may be NULL. False, with the reason, when the result cannot be trusted:
 * the caller must then use the original text. */
bool clp_flatten(clp_flattening *how, const char *path, clp_span text, clp_buf *out,
                 clp_buf *reason);

#endif
