/* Reads a bundle's records into images. bundle_layout.h says where the records lie. */
#include "base/hash.h"
#include "forms/bundle_layout.h"
#include "forms/sniff.h"

#include <string.h>

#define DAMAGED "the bundle is damaged: "

typedef struct {
    clp_bundle *bundle;
    size_t code_count; /* the records' numbers of images count these first */
} reader;

/* `tag` is padded with NULs, so that this is one comparison. */
static bool has_tag(const clp_record *record, const char tag[CLP_TAG_SIZE + 1])
{
    return memcmp(record->tag, tag, CLP_TAG_SIZE) == 0;
}

static const char INDEX_TAG[CLP_TAG_SIZE + 1] = "index";
static const char IMAGE_TAG[CLP_TAG_SIZE + 1] = "image";
static const char DATA_TAG[CLP_TAG_SIZE + 1] = "data";
static const char SAME_TAG[CLP_TAG_SIZE + 1] = "same";

/* The image of that number, if it is a real one before the last. */
static clp_image *earlier_image(const reader *r, uint64_t number)
{
    if (number < r->code_count || number - r->code_count >= r->bundle->count - 1)
        return NULL;
    return &r->bundle->images[number - r->code_count];
}

static bool read_same(const reader *r, clp_image *image, const char *digits)
{
    uint64_t number;
    if (!clp_parse_count(digits, &number))
        return false;
    const clp_image *earlier = earlier_image(r, number);
    image->data = earlier ? earlier->data : (clp_span){0};
    image->code = earlier ? earlier->code : (size_t)number;
    return earlier || number < r->code_count;
}

static bool read_text(const reader *r, clp_image *image, size_t row, const char *text)
{
    *clp_text_of(image, row) = text;
    if (*text != '=' || !CLP_TEXTS[row].can_refer)
        return true;
    uint64_t number = r->code_count + r->bundle->count - 2; /* the image before */
    if (text[1] && !clp_parse_count(text + 1, &number))
        return true;
    clp_image *earlier = earlier_image(r, number);
    if (earlier)
        *clp_text_of(image, row) = *clp_text_of(earlier, row);
    return earlier != NULL;
}

/* Sets a field of the last image. False if the record refers to an image that is not there. */
static bool read_field(const reader *r, const clp_record *record)
{
    CLP_ASSERT(r->bundle->count > 0);
    clp_image *image = &r->bundle->images[r->bundle->count - 1];
    for (size_t row = 0; row < CLP_TEXT_COUNT; row++)
        if (has_tag(record, CLP_TEXTS[row].tag))
            return read_text(r, image, row, record->value.data);
    if (has_tag(record, SAME_TAG))
        return read_same(r, image, record->value.data);
    if (has_tag(record, DATA_TAG))
        image->data = record->value;
    return true;
}

static void drop_unknown_forms(clp_bundle *bundle)
{
    size_t known = 0;
    for (size_t i = 0; i < bundle->count; i++)
        if (bundle->images[i].form != CLP_NO_FORM)
            bundle->images[known++] = bundle->images[i];
    bundle->count = known;
}

/* Growing the array step by step would touch twice the memory, which a cache hit would notice. */
static void make_room(clp_bundle *bundle, clp_span records)
{
    size_t count = 0;
    for (clp_record record; clp_records_next(&records, &record);)
        if (has_tag(&record, IMAGE_TAG))
            count++;
    bundle->failed = !clp_reserve(&bundle->images, &bundle->capacity, count, sizeof(clp_image));
}

/* Tags and forms that a later release adds are skipped, and its bundles stay usable. */
static bool read_images(const reader *r, clp_span records, clp_buf *error)
{
    clp_bundle *bundle = r->bundle;
    make_room(bundle, records);
    clp_record record;
    while (!bundle->failed && clp_records_next(&records, &record)) {
        if (has_tag(&record, IMAGE_TAG)) {
            clp_image image = {.form = clp_form_named(record.value), .data = clp_span_of("")};
            clp_bundle_add(bundle, &image);
        } else if (bundle->count && !read_field(r, &record)) {
            return clp_fail(error, DAMAGED "an image refers to none before it");
        }
    }
    if (bundle->failed)
        return clp_fail(error, "out of memory");
    if (records.size)
        return clp_fail(error, DAMAGED "a record overruns it");
    drop_unknown_forms(bundle);
    return true;
}

bool clp_bundle_has_index(clp_span start)
{
    if (!clp_is_bundle(start) || start.size < CLP_HEAD_SIZE)
        return false;
    clp_span first = {start.data + CLP_HEADER_SIZE, CLP_HEAD_SIZE - CLP_HEADER_SIZE};
    clp_record record;
    return clp_records_next(&first, &record) && has_tag(&record, INDEX_TAG) &&
           record.value.size == CLP_INDEX_SIZE;
}

/* The number at that position among several. */
static uint64_t number_at(const char *numbers, size_t position)
{
    return clp_get_le(numbers + position * CLP_NUMBER_SIZE, CLP_NUMBER_SIZE);
}

clp_span clp_bundle_index(clp_span start)
{
    CLP_ASSERT(start.size >= CLP_HEAD_SIZE);
    return (clp_span){start.data + CLP_INDEX_AT, CLP_INDEX_SIZE};
}

bool clp_bundle_find_part(clp_span places, size_t position, uint64_t file_size, clp_place *place,
                          clp_buf *error)
{
    CLP_ASSERT(position < places.size / CLP_PLACE_SIZE);
    const char *numbers = places.data + position * CLP_PLACE_SIZE;
    *place = (clp_place){number_at(numbers, 0), number_at(numbers, 1), number_at(numbers, 2)};
    if (place->offset % CLP_NUMBER_SIZE || place->offset > file_size ||
        place->size >= file_size - place->offset)
        return clp_fail(error, DAMAGED "a part is not where it should be");
    return true;
}

bool clp_bundle_check_part(const char *bytes, clp_place place, clp_buf *error)
{
    if (bytes[place.size] || clp_checksum((clp_span){bytes, (size_t)place.size}) != place.checksum)
        return clp_fail(error, DAMAGED "the checksum of a part is wrong");
    return true;
}

/* The table's last byte is padding, which is the NUL after the part. */
bool clp_bundle_parse_table(clp_span table, clp_bundle *bundle, clp_span *codes, clp_buf *error)
{
    clp_record first;
    table.size++;
    if (!clp_records_next(&table, &first) || !clp_equal(first.tag, "codes"))
        return clp_fail(error, DAMAGED "its table does not list its codes");
    *codes = first.value;
    return read_images(&(reader){bundle, codes->size / CLP_PLACE_SIZE}, table, error);
}

/* Finds a part, but does not check it. */
static bool view_part(clp_span data, clp_span places, size_t position, clp_span *part,
                      clp_buf *error)
{
    clp_place place;
    if (!clp_bundle_find_part(places, position, data.size, &place, error))
        return false;
    *part = (clp_span){data.data + place.offset, (size_t)place.size};
    return true;
}

static bool check_parts(clp_span data, clp_span places, clp_buf *error)
{
    clp_place place;
    for (size_t i = 0; i < places.size / CLP_PLACE_SIZE; i++)
        if (!clp_bundle_find_part(places, i, data.size, &place, error) ||
            !clp_bundle_check_part(data.data + place.offset, place, error))
            return false;
    return true;
}

/* This goes by the index, as a load does, so that what passes here also loads. */
static bool read_by_index(clp_span data, clp_bundle *bundle, clp_buf *error)
{
    clp_span index = clp_bundle_index(data), table, codes = {0};
    if (!check_parts(data, index, error) ||
        !view_part(data, index, CLP_PLACE_OF_TABLE, &table, error) ||
        !clp_bundle_parse_table(table, bundle, &codes, error) || !check_parts(data, codes, error))
        return false;
    for (size_t i = 0; i < bundle->count; i++) {
        clp_image *image = &bundle->images[i];
        if (!image->data.data && !view_part(data, codes, image->code, &image->data, error))
            return false;
    }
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
    if (ok && bundle->failed)
        return clp_fail(error, "out of memory");
    return ok;
}

bool clp_bundle_read(clp_span data, clp_bundle *bundle, clp_buf *error)
{
    clp_span records;
    *bundle = (clp_bundle){0};
    bool ok = false;
    if (!clp_is_bundle(data))
        ok = read_bare(data, bundle, error);
    else if (!clp_records_open(data, &CLP_BUNDLE, &records, error))
        ok = false;
    else if (clp_bundle_has_index(data))
        ok = read_by_index(data, bundle, error);
    else
        ok = read_images(&(reader){.bundle = bundle}, records, error);
    if (!ok)
        clp_bundle_free(bundle); /* so that no image is left without its code */
    return ok;
}
