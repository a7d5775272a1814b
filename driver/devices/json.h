/* Small helpers over Jansson. */
#ifndef DRIVER_JSON_H
#define DRIVER_JSON_H

#include "common/message.h"

#include <jansson.h>

/* A string from any bytes: those that are not UTF-8 become '?'. */
json_t *json_text(const char *text);
/* An array of the space-separated words. */
json_t *json_words(const char *words);
/* The same, of the pieces between any of the separators. */
json_t *json_pieces(const char *text, const char *separators);
/* A member's string, or "". */
const char *json_member(const json_t *object, const char *key);
/* Appends the value as indented text with a line end, and releases it. */
void json_finish(json_t *value, clp_buf *out);

#endif
