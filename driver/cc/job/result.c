/* A packed result is the list of dependencies, the list of stats and a bundle. Each item of a list
 * is followed by a NUL, and an empty item ends the list. */
#include "cc/job/result.h"

#include <string.h>

static void pack_list(const clp_list *list, clp_buf *bytes)
{
    for (size_t i = 0; i < list->count; i++)
        clp_buf_add(bytes, list->items[i], strlen(list->items[i]) + 1);
    clp_buf_putc(bytes, '\0');
}

/* Calls `add` for each item of the packed list at `at`. Returns what follows the list. */
static const char *unpack_list(const char *at, void (*add)(clp_list *, const char *),
                               clp_list *list)
{
    for (; *at; at += strlen(at) + 1)
        add(list, at);
    return at + 1;
}

void result_pack(const unit_result *result, clp_buf *bytes)
{
    clp_buf bundle = {0};
    pack_list(&result->dependencies, bytes);
    pack_list(&result->stats, bytes);
    clp_bundle_write(&result->bundle, &bundle);
    clp_buf_add(bytes, bundle.data, bundle.size);
    clp_buf_free(&bundle);
}

void result_add_packed(unit_result *all, clp_span bytes)
{
    const char *at = bytes.data;
    /* One unit's list repeats no path, so the first list can skip the slow search for each. */
    if (all->dependencies.count)
        at = unpack_list(at, clp_list_add_once, &all->dependencies);
    else
        at = unpack_list(at, clp_list_add, &all->dependencies);
    at = unpack_list(at, clp_list_add, &all->stats);
    clp_bundle bundle;
    clp_buf ignored = {0}; /* result_pack wrote the bundle, so it is whole */
    clp_bundle_read((clp_span){at, bytes.size - (size_t)(at - bytes.data)}, &bundle, &ignored);
    for (size_t i = 0; i < bundle.count; i++)
        clp_bundle_add(&all->bundle, &bundle.images[i]);
    clp_bundle_free(&bundle);
    clp_buf_free(&ignored);
}

void result_free(unit_result *result)
{
    clp_bundle_free(&result->bundle);
    clp_list_free(&result->dependencies);
    clp_list_free(&result->stats);
}
