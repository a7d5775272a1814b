/* Small helpers for text and bytes: comparing and searching, splitting and quoting words, and
 * reading numbers. None of them touches the system. */
#ifndef CLP_STRINGS_H
#define CLP_STRINGS_H

#include "base/buffer.h"

#include <stdint.h>

clp_span clp_span_of(const char *text);
/* Whether the span is exactly `text`. */
bool clp_span_is(clp_span span, const char *text);
bool clp_span_equal(clp_span a, clp_span b);
bool clp_span_starts(clp_span span, const char *prefix);
bool clp_span_starts_any(clp_span span, const char *const *prefixes, size_t count);
/* Whether the `size` bytes at `offset` all lie inside the span. */
bool clp_span_holds(clp_span span, uint64_t offset, uint64_t size);
/* The first place of `text` in `span`, or NULL. */
const char *clp_span_find(clp_span span, const char *text);

bool clp_equal(const char *a, const char *b);
bool clp_starts_with(const char *text, const char *prefix);
/* What follows `prefix` in `text`, or NULL unless `text` starts with it. */
const char *clp_after(const char *text, const char *prefix);
/* Whether the space-separated `words` has `word`. */
bool clp_has_word(const char *words, const char *word);
bool clp_is_identifier_char(char c);

/* Splits at white space, as a compiler splits a response file. Single or double quotes keep a word
 * together. Outside single quotes, a backslash escapes a quote, a space or a backslash, and before
 * anything else it stays. False when a quote is left open. */
bool clp_split_words(const char *text, clp_list *words);
/* Appends the words, quoted where need be, so that clp_split_words would give them back. */
void clp_join_words(const clp_list *words, clp_buf *out);
/* Appends `text` as a C string literal. */
void clp_quote_c(const char *text, clp_buf *out);

/* The number after the first `label` in `text`, or 0. */
unsigned clp_number_after(const char *text, const char *label);
/* Reads a number. False unless `text` is decimal digits and nothing else, and fits. */
bool clp_parse_count(const char *text, uint64_t *value);
/* Reads a count of bytes such as 4096, 500mb, 1.5G or 2 GiB. Units are powers of 1024. */
bool clp_parse_size(const char *text, uint64_t *bytes);

/* Read and append a little-endian number of `size` bytes, at any alignment. */
uint64_t clp_get_le(const void *data, size_t size);
void clp_put_le(clp_buf *out, uint64_t value, size_t size);

#endif
