#include "forms/bundle.h"

#include "format/records.h"
#include "forms/sniff.h"

#include <stdlib.h>

static const clp_container BUNDLE = {"\x89"
                                     "CLB\r\n\x1a\n",
                                     1, "bundle"};

static const struct {
    const char *tag;
    size_t offset;
} TEXTS[] = {
    {"options", offsetof(clp_image, options)},   {"flags", offsetof(clp_image, flags)},
    {"needs", offsetof(clp_image, needs)},       {"target", offsetof(clp_image, target)},
    {"producer", offsetof(clp_image, producer)}, {"kernels", offsetof(clp_image, kernels)},
    {"common", offsetof(clp_image, common)},     {"sees", offsetof(clp_image, sees)},
    {"late", offsetof(clp_image, late)},         {"tested", offsetof(clp_image, tested)},
    {"asked", offsetof(clp_image, asked)},       {"names", offsetof(clp_image, names)},
    {"for", offsetof(clp_image, meant_for)},     {"program", offsetof(clp_image, program)},
};

/* In place of an image's names, where they are those of the image before it. */
static const char SAME_NAMES[] = "=";

static const char **text_of(clp_image *image, size_t index)
{
    return (const char **)(void *)((char *)image + TEXTS[index].offset);
}

void clp_bundle_add(clp_bundle *bundle, const clp_image *image)
{
    clp_image copy = *image; /* `image` may lie in the array that is about to move */
    for (size_t i = 0; i < CLP_COUNT(TEXTS); i++)
        if (!*text_of(&copy, i))
            *text_of(&copy, i) = "";
    if (clp_reserve(&bundle->images, &bundle->capacity, bundle->count + 1, sizeof copy))
        bundle->images[bundle->count++] = copy;
    else
        bundle->failed = true;
    if (!bundle->failed)
        bundle->forms |= CLP_FORM_BIT(copy.form) & CLP_ALL_FORMS;
}

clp_span clp_bundle_keep(clp_bundle *bundle, clp_span bytes)
{
    clp_list_add_span(&bundle->texts, bytes);
    bundle->failed |= bundle->texts.failed;
    if (bundle->failed)
        return clp_span_of("");
    return (clp_span){bundle->texts.items[bundle->texts.count - 1], bytes.size};
}

/* Sets a field of the last image. The record "same" has the index of an earlier image with the same
 * data. False if there is no such image. */
static bool read_field(clp_bundle *bundle, const clp_record *record)
{
    CLP_ASSERT(bundle->count > 0);
    clp_image *image = &bundle->images[bundle->count - 1];
    uint64_t index;
    if (clp_equal(record->tag, "data")) {
        image->data = record->value;
    } else if (clp_equal(record->tag, "same")) {
        if (!clp_parse_count(record->value.data, &index) || index >= bundle->count - 1)
            return false;
        image->data = bundle->images[index].data;
    }
    for (size_t i = 0; i < CLP_COUNT(TEXTS); i++)
        if (clp_equal(record->tag, TEXTS[i].tag))
            *text_of(image, i) = record->value.data;
    if (clp_equal(image->names, SAME_NAMES))
        image->names = bundle->count > 1 ? image[-1].names : "";
    return true;
}

/* Tags and forms that a later release adds are skipped, and its bundles stay usable. */
static bool read_images(clp_span records, clp_bundle *bundle, clp_buf *error)
{
    clp_record record;
    while (!bundle->failed && clp_records_next(&records, &record)) {
        if (clp_equal(record.tag, "image")) {
            clp_image image = {.form = clp_form_named(record.value), .data = clp_span_of("")};
            clp_bundle_add(bundle, &image);
        } else if (bundle->count && !read_field(bundle, &record)) {
            return clp_fail(error, "the bundle is damaged: an image refers to none before it");
        }
    }
    size_t known = 0;
    for (size_t i = 0; i < bundle->count; i++)
        if (bundle->images[i].form != CLP_NO_FORM)
            bundle->images[known++] = bundle->images[i];
    bundle->count = known;
    return true;
}

static bool read_bare(clp_span data, clp_bundle *bundle, clp_buf *error)
{
    clp_image image = {.form = clp_sniff_form(data), .data = data};
    clp_list needs = {0};
    clp_buf text = {0};
    bool ok = clp_sniff_needs(image.form, data, &needs, error);
    clp_list_join(&needs, " ", &text);
    image.needs = clp_bundle_keep(bundle, clp_buf_span(&text)).data;
    if (ok && CLP_FORMS[image.form]->read_options)
        image.options = CLP_FORMS[image.form]->read_options(data);
    if (ok && CLP_FORMS[image.form]->read_producer)
        image.producer = CLP_FORMS[image.form]->read_producer(data);
    clp_bundle_add(bundle, &image);
    bundle->is_bare = true;
    bundle->failed |= text.failed;
    clp_list_free(&needs);
    clp_buf_free(&text);
    return ok;
}

bool clp_is_bundle(clp_span data)
{
    return clp_records_is(data, &BUNDLE);
}

bool clp_bundle_is_plain_source(const clp_bundle *bundle)
{
    return bundle->is_bare && bundle->images[0].form == CLP_SOURCE;
}

bool clp_bundle_has_source(const clp_bundle *bundle)
{
    return bundle->forms & CLP_FORM_BIT(CLP_SOURCE);
}

bool clp_bundle_read(clp_span data, clp_bundle *bundle, clp_buf *error)
{
    clp_span records;
    *bundle = (clp_bundle){0};
    bool ok = false;
    if (!clp_is_bundle(data))
        ok = read_bare(data, bundle, error);
    else if (clp_records_open(data, &BUNDLE, &records, error))
        ok = read_images(records, bundle, error);
    if (ok && bundle->failed)
        return clp_fail(error, "out of memory");
    return ok;
}

/* Variants often compile to the same bytes, which are then stored once. */
static void write_data(const clp_bundle *bundle, size_t index, clp_buf *out)
{
    clp_span data = bundle->images[index].data;
    for (size_t i = 0; i < index; i++) {
        clp_span other = bundle->images[i].data;
        if (clp_span_equal(other, data)) {
            clp_buf number = {0};
            clp_buf_printf(&number, "%zu", i);
            clp_records_add(out, "same", clp_buf_span(&number));
            out->failed |= number.failed;
            clp_buf_free(&number);
            return;
        }
    }
    clp_records_add(out, "data", data);
}

void clp_bundle_write(const clp_bundle *bundle, clp_buf *out)
{
    clp_records_begin(out, &BUNDLE);
    for (size_t i = 0; i < bundle->count; i++) {
        clp_image image = bundle->images[i];
        if (i && *image.names && clp_equal(image.names, bundle->images[i - 1].names))
            image.names = SAME_NAMES;
        clp_records_add(out, "image", clp_span_of(CLP_FORMS[image.form]->name));
        for (size_t j = 0; j < CLP_COUNT(TEXTS); j++)
            if (**text_of(&image, j))
                clp_records_add(out, TEXTS[j].tag, clp_span_of(*text_of(&image, j)));
        write_data(bundle, i, out);
    }
    clp_records_end(out);
}

void clp_bundle_free(clp_bundle *bundle)
{
    free(bundle->images);
    clp_list_free(&bundle->texts);
    *bundle = (clp_bundle){0};
}
