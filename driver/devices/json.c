#include "devices/json.h"

json_t *json_text(const char *text)
{
    json_t *value = json_string(text);
    if (value)
        return value;
    clp_buf plain = {0};
    for (const char *c = text; *c; c++) {
        bool is_ascii = (unsigned char)*c < 0x80;
        clp_buf_add(&plain, is_ascii ? c : "?", 1);
    }
    value = json_string(clp_buf_str(&plain));
    clp_buf_free(&plain);
    return value;
}

json_t *json_pieces(const char *text, const char *separators)
{
    clp_list list = {0};
    json_t *array = json_array();
    clp_list_split(&list, text, separators);
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(array, json_text(list.items[i]));
    clp_list_free(&list);
    return array;
}

json_t *json_words(const char *words)
{
    return json_pieces(words, " ");
}

const char *json_member(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static int append(const char *data, size_t size, void *out)
{
    clp_buf_add(out, data, size);
    return 0;
}

unsigned json_count(const json_t *object, const char *key)
{
    return (unsigned)json_integer_value(json_object_get(object, key));
}

void json_finish(json_t *value, clp_buf *out)
{
    json_dump_callback(value, append, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    clp_buf_putc(out, '\n');
    json_decref(value);
}
