/* Puts each included file's text in place of its #include, and evaluates nothing else.
 *
 * The result needs no file, so it can go in a bundle or a capture. Both sides of every #if stay,
 * for the driver to choose. A program that could tell the difference is refused. */
#ifndef CLP_FLATTEN_H
#define CLP_FLATTEN_H

#include "base/strings.h"

typedef struct {
    /* These three are as in clp_headers, of headers.h. */
    const clp_list *options;
    const char *(*resolve)(void *user, const char *includer, unsigned line);
    void *user;
    clp_list *files;   /* optional: gets the path of each header read */
    bool hide_folders; /* #line directives give base names only */

    /* What the result turned out to have. */
    bool used_macro;   /* a header that a macro named */
    bool shows_paths;  /* headers and __FILE__, whose value `hide_folders` changes */
    bool has_include;  /* an #include whose file was not found */
    bool is_open;      /* such an #include outside every #if, or any of an unknown name */
    bool is_ambiguous; /* a name that matches different files in several folders */
} clp_flattening;

/* `text` is clean; `path` may be NULL. False, with the reason, when the result cannot be trusted:
 * the caller must then use the original text. */
bool clp_flatten(clp_flattening *how, const char *path, clp_span text, clp_buf *out,
                 clp_buf *reason);

#endif
