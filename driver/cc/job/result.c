/* A packed result is the dependencies, the stats and a bundle. A list has a NUL after each item,
 * and one more. */
#include "cc/job/result.h"

#include <string.h>

static void pack_list(const clp_list *list, clp_buf *bytes)
{
    for (size_t i = 0; i < list->count; i++)
        clp_buf_add(bytes, list->items[i], strlen(list->items[i]) + 1);
    clp_buf_putc(bytes, '\0');
}

/* Returns what follows the list. */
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
    bool is_first = !all->dependencies.count;
    const char *at =
        unpack_list(bytes.data, is_first ? clp_list_add : clp_list_add_once, &all->dependencies);
    at = unpack_list(at, clp_list_add, &all->stats);
    clp_bundle bundle;
    clp_buf ignored = {0}; /* result_pack wrote it */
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
