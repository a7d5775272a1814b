/* Bytes and lists of strings that grow as they are filled, which almost all other code is built on.
 *
 * A failed allocation sets `failed` and makes later additions do nothing, so a caller builds a
 * whole value and checks once. The zero value of each type is empty and ready to use. */
#ifndef CLP_BUFFER_H
#define CLP_BUFFER_H

#include "base/assert.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* Has the compiler check the arguments against parameter `at`, a format. GCC gets "gnu_printf",
 * since it takes plain "printf" to mean the dialect of the system's own C library. */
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

/* Called, unless it is NULL, when an allocation in base/ fails. The command and the compiler set a
 * function that exits, and so need not check their allocations. */
extern void (*clp_on_out_of_memory)(void);
/* How many allocations in base/ have failed on the calling thread. A text or a list that could not
 * grow lacks its end, and so does all that is made from it: a key could lose an option, and name
 * another program. So the library and the layer trust no work during which this count rose. */
unsigned clp_failed_allocations(void);

/* Makes room for `count` items in a growing array. `array` is the address of the array's pointer,
 * of any type. New room is zeroed. False when memory runs out, which leaves the array as it was. */
bool clp_reserve(void *array, size_t *capacity, size_t count, size_t item_size);
/* As calloc, but gives memory for a `count` of 0 too, so that NULL always means a failure. */
void *clp_zalloc(size_t count, size_t item_size);

/* Lengthens the buffer by `size` bytes, and returns them for the caller to fill. NULL once the
 * buffer has failed. */
char *clp_buf_grow(clp_buf *buf, size_t size);
void clp_buf_add(clp_buf *buf, const void *data, size_t size);
void clp_buf_putc(clp_buf *buf, char c);
void clp_buf_puts(clp_buf *buf, const char *text);
void clp_buf_printf(clp_buf *buf, const char *format, ...) CLP_PRINTF(2);
void clp_buf_vprintf(clp_buf *buf, const char *format, va_list args);
/* Shortens the buffer to `size` bytes, if it is longer. */
void clp_buf_truncate(clp_buf *buf, size_t size);
/* These two borrow the contents until the buffer next changes. An empty buffer gives "". */
const char *clp_buf_str(const clp_buf *buf);
clp_span clp_buf_span(const clp_buf *buf);
/* Leaves the buffer empty and ready for use, as clp_list_free does a list. */
void clp_buf_free(clp_buf *buf);

/* Appends a message to `error` and returns false, for `return clp_fail(error, ...)`. */
bool clp_fail(clp_buf *error, const char *format, ...) CLP_PRINTF(2);

/* A list copies each string that is added. */
void clp_list_add(clp_list *list, const char *text);
void clp_list_add_span(clp_list *list, clp_span text);
/* Adds `text` unless the list has it. */
void clp_list_add_once(clp_list *list, const char *text);
void clp_list_addf(clp_list *list, const char *format, ...) CLP_PRINTF(2);
void clp_list_extend(clp_list *list, const clp_list *more);
/* Adds each non-empty piece of `text` between any of the `separators`. */
void clp_list_split(clp_list *list, const char *text, const char *separators);
/* Appends the items to `out`, with `separator` between them. */
void clp_list_join(const clp_list *list, const char *separator, clp_buf *out);
bool clp_list_has(const clp_list *list, const char *text);
/* What follows `prefix` in the last item that starts with it, or NULL. */
const char *clp_list_value(const clp_list *list, const char *prefix);
/* The later items move up, and keep their order. */
void clp_list_remove(clp_list *list, size_t index);
/* Removes each item that starts with `prefix`. False if there was none. */
bool clp_list_remove_starting(clp_list *list, const char *prefix);
void clp_list_sort(clp_list *list);
void clp_list_free(clp_list *list);

#endif
