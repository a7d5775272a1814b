/* Writes a bundle as bundle_layout.h says. Variants share most of their texts, and often compile to
 * the same bytes, so each is stored once. Hash tables find the repeats. */
#include "base/hash.h"
#include "format/macros.h"
#include "forms/bundle_layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Which image was the first to have each of some keys. */
typedef struct {
    clp_index keys;
    size_t *images, capacity;
} firsts;

typedef struct {
    const clp_bundle *bundle;
    clp_buf *out;
    size_t *codes; /* the number of each image's code */
    size_t code_count;
    clp_buf places; /* the value of the record "codes" */
    clp_buf names;
    firsts texts[CLP_TEXT_COUNT];
} writer;

/* The first image that had the key, which is `image` if the key is new or memory runs out. */
static size_t first_with(firsts *seen, const char *key, size_t image)
{
    size_t count = seen->keys.keys.count;
    if (!clp_reserve(&seen->images, &seen->capacity, count + 1, sizeof *seen->images))
        return image;
    size_t number = clp_index_add(&seen->keys, key);
    if (number == CLP_NOT_FOUND)
        return image;
    if (number == count)
        seen->images[number] = image;
    return seen->images[number];
}

static void free_firsts(firsts *seen)
{
    clp_index_free(&seen->keys);
    free(seen->images);
}

static void add_number(clp_buf *out, const char *tag, const char *prefix, size_t number)
{
    char text[sizeof "=18446744073709551615"];
    (void)snprintf(text, sizeof text, "%s%zu", prefix, number);
    clp_records_add(out, tag, clp_span_of(text));
}

static size_t write_code(writer *w, clp_span data)
{
    clp_records_add(w->out, "image", clp_span_of("code"));
    clp_put_le(&w->places, w->out->size + CLP_RECORD_HEADER_SIZE, CLP_NUMBER_SIZE);
    clp_put_le(&w->places, data.size, CLP_NUMBER_SIZE);
    clp_put_le(&w->places, clp_checksum(data), CLP_NUMBER_SIZE);
    clp_records_add(w->out, "data", data);
    return w->code_count++;
}

static void write_codes(writer *w)
{
    const clp_image *images = w->bundle->images;
    firsts seen = {0};
    for (size_t i = 0; i < w->bundle->count; i++) {
        size_t first = first_with(&seen, clp_digest_of(images[i].data).hex, i);
        if (first < i && clp_span_equal(images[first].data, images[i].data))
            w->codes[i] = w->codes[first];
        else
            w->codes[i] = write_code(w, images[i].data);
    }
    free_firsts(&seen);
}

/* The loader asks only whether any image has a name. So all get one list, however much the
 * variants' own lists differ, and the table stays small. */
static void join_names(writer *w)
{
    const clp_image *images = w->bundle->images;
    for (size_t i = 0; i < w->bundle->count; i++)
        if (i == 0 || images[i].names != images[i - 1].names)
            clp_names_join(clp_span_of(images[i].names), &w->names);
}

/* `before` is the text of the image before. */
static void write_text(writer *w, size_t image, size_t row, const char *text, const char *before)
{
    const char *tag = CLP_TEXTS[row].tag;
    bool can_refer = CLP_TEXTS[row].can_refer;
    if (can_refer && (text == before || clp_equal(text, before))) {
        clp_records_add(w->out, tag, clp_span_of("="));
        return;
    }
    size_t first = can_refer ? first_with(&w->texts[row], text, image) : image;
    if (first < image)
        add_number(w->out, tag, "=", w->code_count + first);
    else
        clp_records_add(w->out, tag, clp_span_of(text));
}

static void write_table(writer *w)
{
    clp_records_add(w->out, "codes", clp_buf_span(&w->places));
    clp_image before = {0};
    for (size_t i = 0; i < w->bundle->count; i++) {
        clp_image image = w->bundle->images[i];
        if (*image.names)
            image.names = clp_buf_str(&w->names);
        clp_records_add(w->out, "image", clp_span_of(CLP_FORMS[image.form]->name));
        for (size_t row = 0; row < CLP_TEXT_COUNT; row++) {
            const char *text = *clp_text_of(&image, row);
            if (*text)
                write_text(w, i, row, text, i ? *clp_text_of(&before, row) : "");
        }
        add_number(w->out, "same", "", w->codes[i]);
        before = image;
    }
}

static void fill_index(clp_buf *out, size_t table_at)
{
    if (out->failed)
        return;
    uint64_t checksum = clp_checksum((clp_span){out->data + table_at, out->size - table_at});
    clp_records_set_number(out->data + CLP_INDEX_AT, table_at);
    clp_records_set_number(out->data + CLP_INDEX_AT + CLP_NUMBER_SIZE, checksum);
}

void clp_bundle_write(const clp_bundle *bundle, clp_buf *out)
{
    static const char BLANK_INDEX[CLP_INDEX_SIZE];
    unsigned failed_before = clp_failed_allocations();
    writer w = {.bundle = bundle, .out = out, .codes = clp_zalloc(bundle->count, sizeof(size_t))};
    if (w.codes) {
        clp_records_begin(out, &CLP_BUNDLE);
        clp_records_add(out, "index", (clp_span){BLANK_INDEX, sizeof BLANK_INDEX});
        write_codes(&w);
        join_names(&w);
        size_t table_at = out->size;
        write_table(&w);
        fill_index(out, table_at);
    }
    out->failed |= clp_failed_allocations() != failed_before;
    clp_records_end(out);
    free(w.codes);
    clp_buf_free(&w.places);
    clp_buf_free(&w.names);
    for (size_t row = 0; row < CLP_TEXT_COUNT; row++)
        free_firsts(&w.texts[row]);
}
