/* What a cached binary depends on. The cache must never be stale, so a key is the digest of a text
 * that has a line for all that a build may read: the program, its headers, the options, the device,
 * and the driver's variables and files. Where a build may read something that no line can cover, a
 * function here gives false with the reason, and the program is not cached. */
#ifndef CLP_KEY_H
#define CLP_KEY_H

#include "base/hash.h"
#include "device/device.h"
#include "source/headers.h"

/* Adds a line with the digest of `bytes` to the text of a key. */
void clp_key_add(clp_buf *text, const char *name, clp_span bytes);
/* Adds parsed build options, so that spelling, -I and the order of unrelated ones do not count. */
void clp_key_add_options(clp_buf *text, const clp_list *options);
/* Adds the variables that may change what a driver compiles. False, with the reason, when one of
 * them makes the driver read files that the key cannot cover. */
bool clp_key_add_environment(clp_buf *text, clp_buf *reason);
/* Adds the bytes of a file. False when it cannot be read. */
bool clp_key_add_file(clp_buf *text, const char *path);
/* Adds the files of settings that the device's driver reads. */
void clp_key_add_settings(clp_buf *text, const clp_device *device);

/* Whether a compile depends only on the files that were found, and not on others or on the time. */
bool clp_key_covers_headers(const clp_headers *headers, clp_buf *reason);

/* What a driver reads for a source. */
typedef struct {
    clp_digest digest; /* of the source and of every header that it may include */
    bool has_headers;
    bool needs_probe; /* a header was not found: see probe.h */
    /* The driver may not read the headers as clpipe does: a name matches several files, or a header
     * is not clean text. */
    bool needs_our_search;
} clp_source_key;

/* For source and options as the driver gets them. False, with the reason, when it may read more. */
bool clp_key_of_source(clp_span source, const clp_list *options, const clp_driver *driver,
                       clp_source_key *key, clp_buf *reason);
/* Whether the headers still give `key`. The driver reads them itself, so ask after its build. */
bool clp_key_still_holds(clp_span source, const clp_list *options, const clp_driver *driver,
                         const clp_source_key *key);
/* Adds the options, and then those that the driver takes from its variables. */
bool clp_key_all_options(const clp_list *options, const clp_driver *driver, clp_list *all,
                         clp_buf *reason);

#endif
