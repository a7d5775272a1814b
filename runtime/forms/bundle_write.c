/* Writes a bundle as bundle_layout.h says. Variants share most of their texts, and often compile to
 * the same bytes, so each is stored once. Hash tables find the repeats. */
#include "base/hash.h"
#include "format/macros.h"
#include "forms/bundle_layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Which image was the first to have each of some keys. */
typedef struct {
    clp_index keys;
    size_t *images, capacity;
} firsts;

typedef struct {
    const clp_bundle *bundle;
    clp_buf *out;
    bool has_index;
    size_t *codes; /* for each image, the number of the image that holds its code */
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

/* Appends to `places` the place of some bytes that have been written. */
static void add_place(const clp_buf *out, size_t start, size_t size, clp_buf *places)
{
    if (out->failed)
        return;
    clp_put_le(places, start, CLP_NUMBER_SIZE);
    clp_put_le(places, size, CLP_NUMBER_SIZE);
    clp_put_le(places, clp_checksum((clp_span){out->data + start, size}), CLP_NUMBER_SIZE);
}

/* Writes a record whose value is a part. */
static void write_part(clp_buf *out, const char *tag, clp_span value, clp_buf *places)
{
    size_t start = out->size + CLP_RECORD_HEADER_SIZE;
    clp_records_add(out, tag, value);
    add_place(out, start, value.size, places);
}

static size_t write_code(writer *w, clp_span data)
{
    clp_records_add(w->out, "image", clp_span_of("code"));
    write_part(w->out, "data", data, &w->places);
    return w->code_count++;
}

/* With an index, this also writes the codes. Without one, each stays in its first image. */
static void number_codes(writer *w)
{
    const clp_image *images = w->bundle->images;
    firsts seen = {0};
    for (size_t i = 0; i < w->bundle->count; i++) {
        size_t first = first_with(&seen, clp_digest_of(images[i].data).hex, i);
        if (first < i && clp_span_equal(images[first].data, images[i].data))
            w->codes[i] = w->codes[first];
        else
            w->codes[i] = w->has_index ? write_code(w, images[i].data) : i;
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
    /* A small bundle spells out every text that release 0.2.0 has. */
    bool can_refer = w->has_index ? CLP_TEXTS[row].can_refer : clp_equal(tag, "names");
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

static void write_images(writer *w)
{
    join_names(w);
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
        if (!w->has_index && w->codes[i] == i)
            clp_records_add(w->out, "data", image.data);
        else
            add_number(w->out, "same", "", w->codes[i]);
        before = image;
    }
}

static void write_parts(writer *w)
{
    static const char BLANK_INDEX[CLP_INDEX_SIZE];
    clp_buf *out = w->out, index = {0};
    clp_records_add(out, "index", (clp_span){BLANK_INDEX, sizeof BLANK_INDEX});
    write_part(out, "late", clp_span_of(clp_bundle_late(w->bundle)), &index);
    number_codes(w);
    size_t table_at = out->size;
    clp_records_add(out, "codes", clp_buf_span(&w->places));
    write_images(w);
    add_place(out, table_at, out->size - table_at - 1, &index); /* a NUL follows every part */
    if (index.size == CLP_INDEX_SIZE)
        memcpy(out->data + CLP_INDEX_AT, index.data, index.size);
    clp_buf_free(&index);
}

static void write_plain(writer *w)
{
    number_codes(w);
    write_images(w);
}

static bool is_large(const clp_bundle *bundle)
{
    size_t bytes = 0;
    for (size_t i = 0; i < bundle->count; i++)
        bytes += bundle->images[i].data.size;
    return bundle->count > CLP_MOST_PLAIN_IMAGES || bytes > CLP_MOST_PLAIN_BYTES;
}

void clp_bundle_write(const clp_bundle *bundle, clp_buf *out)
{
    unsigned failed_before = clp_failed_allocations();
    writer w = {.bundle = bundle,
                .out = out,
                .has_index = is_large(bundle),
                .codes = clp_zalloc(bundle->count, sizeof(size_t))};
    clp_records_begin(out, &CLP_BUNDLE);
    if (w.codes && w.has_index)
        write_parts(&w);
    else if (w.codes)
        write_plain(&w);
    out->failed |= clp_failed_allocations() != failed_before;
    clp_records_end(out);
    free(w.codes);
    clp_buf_free(&w.places);
    clp_buf_free(&w.names);
    for (size_t row = 0; row < CLP_TEXT_COUNT; row++)
        free_firsts(&w.texts[row]);
}
