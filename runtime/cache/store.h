/* The cache's folders. An entry is one file named for its key, written by rename. Readers take no
 * lock and writers take turns (ledger.h), so any number of processes may share a folder. */
#ifndef CLP_STORE_H
#define CLP_STORE_H

#include "base/buffer.h"
#include "cache/miss.h"
#include "format/entry.h"

typedef struct {
    bool is_on;
    clp_buf problem; /* a variable that cannot be read, which leaves the cache off */
    clp_buf folder;  /* empty when there is no home */
    clp_list shared; /* read-only, and tried next */
    uint64_t limit;  /* bytes */
} clp_store;

/* Reads the CLPIPE_CACHE variables. `folder` overrides them unless it is NULL. */
void clp_store_open(const char *folder, clp_store *store);
void clp_store_close(clp_store *store);

/* `entry` borrows from `bytes`. `detail` gets what is wrong with a folder or an entry. */
clp_miss clp_store_find(const clp_store *store, const char *key, clp_entry *entry, clp_buf *bytes,
                        clp_buf *detail);
/* Makes the folder if need be, and says whether an entry could go there. */
bool clp_store_prepare(const clp_store *store, clp_buf *reason);
/* After clp_store_prepare. Writes the entry, and drops old ones if the cache is past its limit. */
bool clp_store_put(const clp_store *store, const clp_entry *entry, clp_buf *reason);
void clp_store_remove(const clp_store *store, const char *key);

typedef struct {
    const char *path;
    uint64_t size;
    double used; /* seconds since 1970 */
} clp_stored;

typedef struct {
    clp_stored *items; /* the least recently used first */
    size_t count;
    uint64_t size;
    clp_list paths;
    bool is_whole; /* the folder could be read, and memory did not run out */
} clp_listing;

/* Lists the entries, and no other file. It also deletes what writers left when they were killed. */
void clp_store_list(const clp_store *store, clp_listing *listing);
void clp_listing_free(clp_listing *listing);
/* Drops the least recently used entries until `limit` bytes are left, and returns how many. */
size_t clp_store_prune(const clp_store *store, uint64_t limit);

#endif
