/* Growable bytes and string lists.
 *
 * A failed allocation sets `failed` and makes later additions do nothing, so a caller builds a
 * whole value and checks once. The zero value of each type is empty and ready to use. */
#ifndef CLP_BUFFER_H
#define CLP_BUFFER_H

#include "base/assert.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* To GCC, plain "printf" means the dialect of the system's own C library. */
#if defined(__clang__)
#define CLP_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#elif defined(__GNUC__)
#define CLP_PRINTF(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#else
#define CLP_PRINTF(at)
#endif
#define CLP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Borrowed bytes. */
typedef struct {
    const char *data;
    size_t size;
} clp_span;

/* Owned bytes, always followed by a NUL that `size` does not count. */
typedef struct {
    char *data;
    size_t size, capacity;
    bool failed;
} clp_buf;

/* Owned strings, always followed by a NULL, so that `items` serves as an argv. */
typedef struct {
    char **items;
    size_t count, capacity;
    bool failed;
} clp_list;

/* A list of one borrowed string, to be read only, that lasts to the end of the block. */
#define CLP_LIST_OF(text) (&(const clp_list){.items = (char *[]){(char *)(text), NULL}, .count = 1})

/* Called when an allocation fails. Commands set it to a function that exits, and then need not
 * check. The layer sets one that counts, and the library none. */
extern void (*clp_on_out_of_memory)(void);

/* Makes room for `count` items in `*array`. New room is zeroed. */
bool clp_reserve(void *array, size_t *capacity, size_t count, size_t item_size);
void *clp_zalloc(size_t count, size_t item_size);

/* Returns room for `size` more bytes, which the caller fills, or NULL. */
char *clp_buf_grow(clp_buf *buf, size_t size);
void clp_buf_add(clp_buf *buf, const void *data, size_t size);
void clp_buf_putc(clp_buf *buf, char c);
void clp_buf_puts(clp_buf *buf, const char *text);
void clp_buf_printf(clp_buf *buf, const char *format, ...) CLP_PRINTF(2);
void clp_buf_vprintf(clp_buf *buf, const char *format, va_list args);
void clp_buf_truncate(clp_buf *buf, size_t size);
/* Never NULL. */
const char *clp_buf_str(const clp_buf *buf);
clp_span clp_buf_span(const clp_buf *buf);
void clp_buf_free(clp_buf *buf);

/* Appends a message to `error` and returns false, for `return clp_fail(error, ...)`. */
bool clp_fail(clp_buf *error, const char *format, ...) CLP_PRINTF(2);

void clp_list_add(clp_list *list, const char *text);
void clp_list_add_span(clp_list *list, clp_span text);
void clp_list_add_once(clp_list *list, const char *text);
void clp_list_addf(clp_list *list, const char *format, ...) CLP_PRINTF(2);
void clp_list_extend(clp_list *list, const clp_list *more);
/* Adds each non-empty piece of `text` between any of the `separators`. */
void clp_list_split(clp_list *list, const char *text, const char *separators);
void clp_list_join(const clp_list *list, const char *separator, clp_buf *out);
bool clp_list_has(const clp_list *list, const char *text);
/* What follows `prefix` in the last item that starts with it, or NULL. */
const char *clp_list_value(const clp_list *list, const char *prefix);
void clp_list_remove(clp_list *list, size_t index);
void clp_list_sort(clp_list *list);
void clp_list_free(clp_list *list);

#endif
