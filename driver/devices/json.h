/* Small helpers over Jansson, the library with which the command reads and writes JSON. Those that
 * make a value return a new reference, and never fail on what a driver or a file gave them. */
#ifndef DRIVER_JSON_H
#define DRIVER_JSON_H

#include "common/message.h"

#include <jansson.h>

/* A string from any bytes. If they are not valid UTF-8, each byte outside ASCII becomes '?'. */
json_t *json_text(const char *text);
/* An array of the space-separated words. */
json_t *json_words(const char *words);
/* The same, of the pieces between any of the separators. */
json_t *json_pieces(const char *text, const char *separators);
/* A member's string, or "" if the member is missing or is no string. */
const char *json_member(const json_t *object, const char *key);
/* A member's whole number, or 0 likewise. */
unsigned json_count(const json_t *object, const char *key);
/* Appends the value as indented text with a line end, and releases it. */
void json_finish(json_t *value, clp_buf *out);

#endif
