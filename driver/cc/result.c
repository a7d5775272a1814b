/* A packed result is each dependency with a NUL after it, one more NUL, and a bundle. */
#include "cc/result.h"

#include <string.h>

void result_pack(const unit_result *result, clp_buf *bytes)
{
    clp_buf bundle = {0};
    for (size_t i = 0; i < result->dependencies.count; i++)
        clp_buf_add(bytes, result->dependencies.items[i],
                    strlen(result->dependencies.items[i]) + 1);
    clp_buf_putc(bytes, '\0');
    clp_bundle_write(&result->bundle, &bundle);
    clp_buf_add(bytes, bundle.data, bundle.size);
    clp_buf_free(&bundle);
}

void result_add_packed(unit_result *all, clp_span bytes)
{
    bool is_first = !all->dependencies.count;
    const char *at = bytes.data;
    for (; *at; at += strlen(at) + 1)
        (is_first ? clp_list_add : clp_list_add_once)(&all->dependencies, at);
    at++;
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
}
