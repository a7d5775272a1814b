#include "cache/store.h"

#include "base/strings.h"
#include "cache/ledger.h"
#include "os/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define ENDING ".clc"
#define DEFAULT_LIMIT (1ULL << 30)
enum { KEY_LENGTH = 32, ABANDONED_AFTER_SECONDS = 3600 };

static bool is_among(const char *value, const char *const *words)
{
    while (*words && !clp_os_equal_ignoring_case(value, *words))
        words++;
    return *words != NULL;
}

static void read_settings(clp_store *store)
{
    static const char *const on[] = {"1", "on", "yes", "y", "true", "enable", "enabled", NULL};
    static const char *const off[] = {"0",    "off",     "no",       "n", "false",
                                      "none", "disable", "disabled", NULL};
    const char *enabled = clp_os_env("CLPIPE_CACHE"), *size = clp_os_env("CLPIPE_CACHE_SIZE");
    *store = (clp_store){.is_on = !enabled || is_among(enabled, on), .limit = DEFAULT_LIMIT};
    if (!store->is_on && !is_among(enabled, off)) {
        clp_buf_printf(&store->problem, "CLPIPE_CACHE=%s is neither on nor off", enabled);
    } else if (size && !clp_parse_size(size, &store->limit)) {
        clp_buf_printf(&store->problem, "CLPIPE_CACHE_SIZE=%s is no size such as 500M or 1.5G",
                       size);
        store->is_on = false;
    }
}

void clp_store_open(const char *folder, clp_store *store)
{
    read_settings(store);
    if (!folder)
        folder = clp_os_env("CLPIPE_CACHE_DIR");
    if (folder)
        clp_buf_puts(&store->folder, folder);
    else
        clp_os_cache_folder("clpipe", &store->folder);
    clp_os_env_paths("CLPIPE_CACHE_SHARED", &store->shared);
}

void clp_store_close(clp_store *store)
{
    clp_buf_free(&store->folder);
    clp_buf_free(&store->problem);
    clp_list_free(&store->shared);
}

static clp_buf path_of(const char *folder, const char *key)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s/%s" ENDING, folder, key);
    return path;
}

/* An entry is code that this process will run, so nobody else may be able to plant one. */
static bool is_trusted(const clp_store *store, clp_buf *reason)
{
    clp_file_info info;
    if (!store->folder.size)
        return clp_fail(reason, "there is no home folder, and CLPIPE_CACHE_DIR is not set");
    bool exists = clp_os_info(store->folder.data, &info) == 0;
    if (exists && !info.is_private)
        return clp_fail(reason, "%s belongs to another user, or others may write to it",
                        store->folder.data);
    return true;
}

/* A shared folder may belong to another user, but neither it nor an entry may be open to all. */
static bool is_open_to_all(const char *folder, const clp_file_info *entry)
{
    clp_file_info info;
    return clp_os_info(folder, &info) != 0 || info.is_public || entry->is_public;
}

static clp_miss parse_entry(clp_span bytes, const char *key, clp_entry *entry, clp_buf *detail)
{
    if (!clp_entry_read(bytes, entry, detail))
        return CLP_MISS_BAD_ENTRY;
    if (!clp_equal(entry->key, key)) {
        clp_buf_puts(detail, "the cache entry has another key");
        return CLP_MISS_BAD_ENTRY;
    }
    return CLP_NO_MISS;
}

/* Where this folder has no such entry, `detail` keeps what was wrong with an earlier folder. */
static clp_miss read_from(const char *folder, bool is_own, const char *key, clp_entry *entry,
                          clp_buf *bytes, clp_buf *detail)
{
    clp_buf path = path_of(folder, key);
    clp_file_info info;
    clp_miss miss;
    clp_buf_truncate(bytes, 0);
    int error = clp_os_read_regular(clp_buf_str(&path), CLP_MAX_FILE_SIZE, bytes, &info);
    if (error != ENOENT)
        clp_buf_truncate(detail, 0);
    if (error == ENOENT) {
        miss = CLP_MISS_NO_ENTRY;
    } else if (error) {
        miss = CLP_MISS_BAD_ENTRY;
        clp_buf_printf(detail, "cannot read %s: %s", clp_buf_str(&path), strerror(error));
    } else if (!is_own && is_open_to_all(folder, &info)) {
        miss = CLP_MISS_UNTRUSTED_FOLDER;
        clp_buf_printf(detail, "anybody may write to %s", path.data);
    } else {
        miss = parse_entry(clp_buf_span(bytes), key, entry, detail);
    }
    if (!miss && is_own)
        clp_os_touch(path.data); /* an entry's time of change is that of its last use */
    clp_buf_free(&path);
    return miss;
}

clp_miss clp_store_find(const clp_store *store, const char *key, clp_entry *entry, clp_buf *bytes,
                        clp_buf *detail)
{
    clp_miss miss = CLP_MISS_UNTRUSTED_FOLDER;
    if (is_trusted(store, detail))
        miss = read_from(store->folder.data, true, key, entry, bytes, detail);
    for (size_t i = 0; miss && i < store->shared.count; i++) {
        clp_miss next = read_from(store->shared.items[i], false, key, entry, bytes, detail);
        if (next != CLP_MISS_NO_ENTRY) /* which says less than an earlier folder's fault */
            miss = next;
    }
    return miss;
}

bool clp_store_prepare(const clp_store *store, clp_buf *reason)
{
    int error = 0;
    if (store->folder.size)
        error = clp_os_make_folders(store->folder.data, true);
    if (!error && !is_trusted(store, reason))
        return false;
    if (!error)
        error = clp_os_can_write(store->folder.data);
    if (error)
        return clp_fail(reason, "cannot write to %s: %s", store->folder.data, strerror(error));
    return true;
}

static int by_last_use(const void *a, const void *b)
{
    double first = ((const clp_stored *)a)->used, second = ((const clp_stored *)b)->used;
    if (first < second)
        return -1;
    return first > second ? 1 : 0;
}

static bool is_entry_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_LENGTH && clp_equal(name + KEY_LENGTH, ENDING);
}

void clp_store_list(const clp_store *store, clp_listing *listing)
{
    clp_list names = {0};
    *listing = (clp_listing){0};
    int error = ENOENT;
    if (store->folder.size)
        error = clp_os_list(store->folder.data, &names);
    listing->items = clp_zalloc(names.count, sizeof *listing->items);
    for (size_t i = 0; listing->items && i < names.count; i++) {
        const char *name = names.items[i];
        clp_file_info info;
        clp_list_addf(&listing->paths, "%s/%s", store->folder.data, name);
        if (listing->paths.failed || clp_os_info(listing->paths.items[i], &info) || !info.is_file)
            continue;
        if (is_entry_name(name)) {
            listing->items[listing->count++] =
                (clp_stored){listing->paths.items[i], info.size, info.modified};
            listing->size += info.size;
        } else if (clp_starts_with(name, CLP_TEMPORARY_PREFIX) &&
                   clp_os_date() - info.modified > ABANDONED_AFTER_SECONDS) {
            clp_os_remove(listing->paths.items[i]);
        }
    }
    if (listing->items)
        qsort(listing->items, listing->count, sizeof *listing->items, by_last_use);
    listing->is_whole = !error && listing->items && !listing->paths.failed;
    clp_list_free(&names);
}

void clp_listing_free(clp_listing *listing)
{
    free(listing->items);
    clp_list_free(&listing->paths);
}

/* Drops the least recently used entries until `goal` bytes are left, but none of the newest
 * `spared`. A goal of 0 takes empty files too. Lowers the listing's size, and returns how many
 * entries it dropped. */
static size_t drop_oldest(clp_listing *listing, uint64_t goal, size_t spared)
{
    size_t dropped = 0;
    for (size_t i = 0; i + spared < listing->count; i++) {
        if (goal && listing->size <= goal)
            break;
        int error = clp_os_remove(listing->items[i].path);
        if (!error)
            dropped++;
        if (!error || error == ENOENT) /* another process has dropped it */
            listing->size -= listing->items[i].size;
    }
    return dropped;
}

size_t clp_store_prune(const clp_store *store, uint64_t limit)
{
    clp_listing listing;
    clp_store_list(store, &listing);
    size_t dropped = drop_oldest(&listing, limit, 0);
    clp_listing_free(&listing);
    return dropped;
}

/* A full cache loses a tenth of its size at once, though not the newest entry. So the larger it is,
 * the more saves go by until the next listing, and the cost for each stays the same. */
static void keep_limit(const clp_store *store, clp_ledger *ledger)
{
    if (ledger->is_known && ledger->size <= store->limit)
        return;
    clp_listing listing;
    clp_store_list(store, &listing);
    if (listing.size > store->limit)
        drop_oldest(&listing, store->limit - store->limit / 10, 1);
    ledger->is_known = listing.is_whole;
    ledger->size = listing.size;
    clp_listing_free(&listing);
}

static uint64_t size_of(const char *path)
{
    clp_file_info info;
    return clp_os_info(path, &info) ? 0 : info.size;
}

static int write_entry(const clp_store *store, const char *path, clp_span bytes)
{
    clp_ledger ledger;
    clp_ledger_open(store->folder.data, &ledger);
    uint64_t old_size = size_of(path);
    int error = clp_os_write(path, bytes, CLP_WRITE_PRIVATE);
    if (!error) {
        clp_ledger_change(&ledger, old_size, bytes.size);
        keep_limit(store, &ledger);
    }
    clp_ledger_close(&ledger);
    return error;
}

bool clp_store_put(const clp_store *store, const clp_entry *entry, clp_buf *reason)
{
    CLP_ASSERT(store->folder.size); /* clp_store_prepare has succeeded */
    clp_buf path = path_of(store->folder.data, entry->key);
    clp_buf bytes = {0};
    clp_entry_write(entry, &bytes);
    int error = bytes.failed || path.failed ? ENOMEM : 0;
    bool fits = bytes.size <= store->limit;
    if (!fits)
        clp_buf_puts(reason, "it is larger than CLPIPE_CACHE_SIZE");
    else if (!error)
        error = write_entry(store, path.data, clp_buf_span(&bytes));
    if (error)
        clp_buf_printf(reason, "cannot write %s: %s", clp_buf_str(&path), strerror(error));
    clp_buf_free(&bytes);
    clp_buf_free(&path);
    return fits && !error;
}

static void remove_entry(const clp_store *store, const char *path)
{
    clp_ledger ledger;
    clp_ledger_open(store->folder.data, &ledger);
    uint64_t old_size = size_of(path);
    if (!clp_os_remove(path))
        clp_ledger_change(&ledger, old_size, 0);
    clp_ledger_close(&ledger);
}

void clp_store_remove(const clp_store *store, const char *key)
{
    clp_buf path = path_of(clp_buf_str(&store->folder), key);
    if (store->folder.size && !path.failed && size_of(path.data))
        remove_entry(store, path.data);
    clp_buf_free(&path);
}
