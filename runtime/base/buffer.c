#include "base/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BUFFER_CAPACITY = 64 };

void (*clp_on_out_of_memory)(void);

#ifdef _MSC_VER
static __declspec(thread) unsigned failed_allocations;
#else
static _Thread_local unsigned failed_allocations;
#endif

unsigned clp_failed_allocations(void)
{
    return failed_allocations;
}

/* Passes on the result of an allocation, and reports it if it failed. */
static void *checked(void *memory)
{
    if (!memory)
        failed_allocations++;
    if (!memory && clp_on_out_of_memory)
        clp_on_out_of_memory();
    return memory;
}

void *clp_zalloc(size_t count, size_t item_size)
{
    return checked(calloc(count ? count : 1, item_size));
}

/* Reallocates an array for at least `count` items. It at least doubles, so that adding items one by
 * one takes linear time. The array's pointer is read and set with memcpy, since its type is not
 * known here. */
static bool resize(void *array, size_t *capacity, size_t count, size_t item_size)
{
    CLP_ASSERT(item_size > 0 && count > *capacity);
    size_t wanted = count > *capacity * 2 ? count : *capacity * 2;
    void *old_items;
    memcpy(&old_items, array, sizeof old_items);
    void *items = NULL;
    if (wanted <= SIZE_MAX / 2 / item_size) /* so that the next doubling cannot overflow */
        items = realloc(old_items, wanted * item_size);
    if (!checked(items))
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = wanted;
    return true;
}

bool clp_reserve(void *array, size_t *capacity, size_t count, size_t item_size)
{
    size_t old_capacity = *capacity;
    if (count <= old_capacity)
        return true;
    if (!resize(array, capacity, count, item_size))
        return false;
    char *items;
    memcpy(&items, array, sizeof items);
    memset(items + old_capacity * item_size, 0, (*capacity - old_capacity) * item_size);
    return true;
}

char *clp_buf_grow(clp_buf *buf, size_t size)
{
    if (buf->failed)
        return NULL;
    /* One more byte is for the NUL. A size for which the sum could wrap is made to fail. */
    size_t needed = size > SIZE_MAX / 4 ? SIZE_MAX : buf->size + size + 1;
    if (needed > buf->capacity) {
        if (needed < FIRST_BUFFER_CAPACITY)
            needed = FIRST_BUFFER_CAPACITY;
        buf->failed = !resize(&buf->data, &buf->capacity, needed, 1);
    }
    if (buf->failed || !buf->data)
        return NULL;
    char *room = buf->data + buf->size;
    buf->size += size;
    buf->data[buf->size] = '\0';
    return room;
}

void clp_buf_add(clp_buf *buf, const void *data, size_t size)
{
    char *room = clp_buf_grow(buf, size);
    if (room && size)
        memcpy(room, data, size);
}

void clp_buf_putc(clp_buf *buf, char c)
{
    clp_buf_add(buf, &c, 1);
}

void clp_buf_puts(clp_buf *buf, const char *text)
{
    clp_buf_add(buf, text, strlen(text));
}

void clp_buf_vprintf(clp_buf *buf, const char *format, va_list args)
{
    va_list measured;
    va_copy(measured, args);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0) {
        buf->failed = true;
        return;
    }
    char *room = clp_buf_grow(buf, (size_t)length);
    if (room && vsnprintf(room, (size_t)length + 1, format, args) != length)
        buf->failed = true;
}

void clp_buf_printf(clp_buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    clp_buf_vprintf(buf, format, args);
    va_end(args);
}

bool clp_fail(clp_buf *error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    clp_buf_vprintf(error, format, args);
    va_end(args);
    return false;
}

void clp_buf_truncate(clp_buf *buf, size_t size)
{
    if (size < buf->size) {
        buf->size = size;
        buf->data[size] = '\0';
    }
}

const char *clp_buf_str(const clp_buf *buf)
{
    return buf->data ? buf->data : "";
}

clp_span clp_buf_span(const clp_buf *buf)
{
    return (clp_span){clp_buf_str(buf), buf->size};
}

void clp_buf_free(clp_buf *buf)
{
    free(buf->data);
    *buf = (clp_buf){0};
}

void clp_list_add_span(clp_list *list, clp_span text)
{
    if (list->failed)
        return;
    char *copy = clp_zalloc(text.size + 1, 1);
    /* The list needs room for the new item and for the NULL after it, which clp_reserve zeroes. */
    if (!copy || !clp_reserve(&list->items, &list->capacity, list->count + 2, sizeof(char *))) {
        free(copy);
        list->failed = true;
        return;
    }
    memcpy(copy, text.data, text.size);
    list->items[list->count++] = copy;
}

void clp_list_add(clp_list *list, const char *text)
{
    clp_list_add_span(list, (clp_span){text, strlen(text)});
}

void clp_list_add_once(clp_list *list, const char *text)
{
    if (!clp_list_has(list, text))
        clp_list_add(list, text);
}

void clp_list_addf(clp_list *list, const char *format, ...)
{
    clp_buf text = {0};
    va_list args;
    va_start(args, format);
    clp_buf_vprintf(&text, format, args);
    va_end(args);
    list->failed |= text.failed;
    clp_list_add_span(list, clp_buf_span(&text));
    clp_buf_free(&text);
}

void clp_list_extend(clp_list *list, const clp_list *more)
{
    list->failed |= more->failed;
    for (size_t i = 0; i < more->count; i++)
        clp_list_add(list, more->items[i]);
}

void clp_list_split(clp_list *list, const char *text, const char *separators)
{
    text += strspn(text, separators);
    while (*text) {
        size_t length = strcspn(text, separators);
        clp_list_add_span(list, (clp_span){text, length});
        text += length;
        text += strspn(text, separators);
    }
}

void clp_list_join(const clp_list *list, const char *separator, clp_buf *out)
{
    out->failed |= list->failed;
    for (size_t i = 0; i < list->count; i++)
        clp_buf_printf(out, "%s%s", i ? separator : "", list->items[i]);
}

bool clp_list_has(const clp_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

const char *clp_list_value(const clp_list *list, const char *prefix)
{
    size_t length = strlen(prefix);
    for (size_t i = list->count; i > 0; i--) {
        const char *item = list->items[i - 1];
        if (strncmp(item, prefix, length) == 0)
            return item + length;
    }
    return NULL;
}

void clp_list_remove(clp_list *list, size_t index)
{
    CLP_ASSERT(index < list->count);
    free(list->items[index]);
    /* The NULL at the end moves too. */
    memmove(&list->items[index], &list->items[index + 1], (list->count - index) * sizeof(char *));
    list->count--;
}

bool clp_list_remove_starting(clp_list *list, const char *prefix)
{
    size_t before = list->count;
    for (size_t left = before; left > 0; left--)
        if (strncmp(list->items[left - 1], prefix, strlen(prefix)) == 0)
            clp_list_remove(list, left - 1);
    return list->count < before;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void clp_list_sort(clp_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof(char *), compare_strings);
}

void clp_list_free(clp_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (clp_list){0};
}
