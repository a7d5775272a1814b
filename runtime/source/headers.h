/* Finds every file that a source may include. It evaluates no condition and prefers no folder, so
 * it finds more than a compiler reads, and it says when it may have found less. */
#ifndef CLP_HEADERS_H
#define CLP_HEADERS_H

#include "base/index.h"
#include "os/os.h"
#include "source/directives.h"

typedef struct {
    struct clp_header *header; /* the first match, or NULL */
    const char *path;          /* as this #include leads to it */
} clp_inclusion;

/* A file in a folder. One that is linked into two folders is two headers, since an #include in it
 * may then find different neighbours. */
typedef struct clp_header {
    const char *path;   /* NULL for source in memory */
    size_t number;      /* its index in clp_headers */
    size_t file_number; /* the same for all headers that are one file */
    clp_buf text;       /* clean */
    clp_directives directives;
    clp_inclusion *inclusions; /* one for each directive */
} clp_header;

typedef struct {
    /* Build options as clp_options_parse gives them. -I and -D count. Headers are sought beside
     * the includer (for quotes), in the -I folders, and in the current folder. */
    const clp_list *options;
    /* Optional: the file that a compiler read for the #include on that line, or NULL. */
    const char *(*resolve)(void *user, const char *includer, unsigned line);
    void *user;

    clp_header **items; /* the source first */
    size_t count, capacity;
    clp_index places; /* gives each header its `number` */
    clp_index files;  /* gives each its `file_number` */
    clp_index paths;  /* every spelling that led to a header */
    /* Text for a cache key. It changes with any file's bytes and with what any name matches, and
     * has no path in it. */
    clp_buf identity;

    bool used_macro;       /* a macro names a header */
    bool has_unknown_name; /* it is not certain which header some macro names */
    bool has_missing;      /* a name matches no file */
    bool is_ambiguous;     /* a name matches several */
    bool is_respelled;     /* several paths lead to one file */
    bool needed_cleaning;  /* a header's bytes are not its clean text */
} clp_headers;

/* Fills in `headers` after its first three fields. `path` may be NULL. False, with the reason, when
 * a file cannot be read or scanned. Free the result either way. */
bool clp_headers_find(clp_headers *headers, const char *path, clp_span source, clp_buf *reason);
/* Whether any of the texts or options has this in it. */
bool clp_headers_mention(const clp_headers *headers, const char *text);
/* Whether the file is one of them, by whatever path. */
bool clp_headers_have(const clp_headers *headers, const char *path);
void clp_headers_free(clp_headers *headers);

#endif
