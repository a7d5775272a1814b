#include "format/launch.h"

#include <stdlib.h>
#include <string.h>

enum { RANGE_NUMBERS = 11, SHAPE_NUMBERS = sizeof(clp_shape) / sizeof(uint64_t) };

bool clp_range_of(unsigned dimensions, const size_t *offset, const size_t *global,
                  const size_t *local, clp_range *r)
{
    bool ok = dimensions >= 1 && dimensions <= 3 && global;
    r->dimensions = dimensions;
    for (unsigned d = 0; ok && d < 3; d++) {
        r->global[d] = d < dimensions ? global[d] : 1;
        r->offset[d] = d < dimensions && offset ? offset[d] : 0;
        r->local[d] = !local ? 0 : d < dimensions ? local[d] : 1;
        ok = r->global[d] && (!local || r->local[d]);
    }
    return ok;
}

unsigned clp_range_agreement(const clp_range *a, const clp_range *b)
{
    if (a->dimensions != b->dimensions)
        return 0;
    return (memcmp(a->global, b->global, sizeof a->global) ? 0 : CLP_STEADY_GLOBAL) |
           (memcmp(a->local, b->local, sizeof a->local) ? 0 : CLP_STEADY_LOCAL) |
           (memcmp(a->offset, b->offset, sizeof a->offset) ? 0 : CLP_STEADY_OFFSET);
}

double clp_range_items(const clp_range *r)
{
    return (double)r->global[0] * (double)r->global[1] * (double)r->global[2];
}

bool clp_range_leaves_group_open(const clp_range *r)
{
    return !r->local[0] && clp_range_items(r) > 1;
}

bool clp_range_divides(const clp_range *r, const size_t local[3])
{
    for (size_t d = 0; local[0] && d < 3; d++)
        if (!local[d] || r->global[d] % local[d])
            return false;
    return true;
}

clp_launch_argument *clp_launch_add(clp_launch *l, clp_shape shape, clp_span value)
{
    l->failed |= !clp_reserve(&l->arguments, &l->capacity, l->count + 1, sizeof *l->arguments);
    if (l->failed)
        return NULL;
    clp_launch_argument *a = &l->arguments[l->count++];
    a->shape = shape;
    if (value.size)
        clp_buf_add(&a->value, value.data, value.size);
    l->failed = a->value.failed;
    return a;
}

clp_block *clp_launch_add_block(clp_launch *l, clp_span data)
{
    l->failed |=
        !clp_reserve(&l->blocks, &l->block_capacity, l->block_count + 1, sizeof(clp_block));
    if (l->failed)
        return NULL;
    l->blocks[l->block_count].data = data;
    return &l->blocks[l->block_count++];
}

bool clp_shape_is_memory(const clp_shape *shape)
{
    return shape->passing == CLP_BUFFER || shape->passing == CLP_IMAGE;
}

bool clp_shape_is_linear(const clp_shape *shape)
{
    return shape->passing == CLP_BUFFER || (shape->passing == CLP_IMAGE && shape->image.is_view);
}

void clp_image_region(const clp_shape *s, size_t region[3])
{
    const uint64_t sizes[] = {s->image.width, s->image.height, s->image.depth, s->image.layers};
    size_t count = 0;
    region[0] = region[1] = region[2] = 1;
    for (size_t i = 0; i < CLP_COUNT(sizes) && count < 3; i++)
        if (sizes[i])
            region[count++] = (size_t)sizes[i];
}

bool clp_launch_overlaps(const clp_launch *l)
{
    for (size_t i = 0; i < l->count; i++)
        for (size_t k = 0; k < l->count; k++) {
            const clp_shape *a = &l->arguments[i].shape, *b = &l->arguments[k].shape;
            if (i != k && a->is_written && clp_shape_is_memory(a) && clp_shape_is_memory(b) &&
                a->block == b->block && a->offset < b->offset + b->size &&
                b->offset < a->offset + a->size)
                return true;
        }
    return false;
}

void clp_launch_copy(const clp_launch *l, clp_launch *copy)
{
    *copy = (clp_launch){.range = l->range, .steady = l->steady};
    for (const clp_launch_argument *a = l->arguments; a < l->arguments + l->count; a++) {
        clp_launch_argument *b = clp_launch_add(copy, a->shape, clp_buf_span(&a->value));
        if (b) {
            clp_buf_puts(&b->label, clp_buf_str(&a->label));
            b->type = a->type;
            b->is_output = a->is_output;
            b->row = a->row;
        }
    }
    for (size_t i = 0; i < l->block_count; i++)
        if (clp_launch_add_block(copy, l->blocks[i].data))
            copy->blocks[i].name = l->blocks[i].name;
}

void clp_launch_free(clp_launch *l)
{
    for (size_t i = 0; i < l->count; i++) {
        clp_buf_free(&l->arguments[i].value);
        clp_buf_free(&l->arguments[i].label);
    }
    free(l->arguments);
    free(l->blocks);
    *l = (clp_launch){0};
}

void clp_numbers_write(clp_buf *out, const char *tag, const uint64_t *numbers, size_t count)
{
    clp_buf bytes = {0};
    for (size_t i = 0; i < count; i++)
        clp_put_le(&bytes, numbers[i], sizeof *numbers);
    clp_records_add(out, tag, clp_buf_span(&bytes));
    out->failed |= bytes.failed;
    clp_buf_free(&bytes);
}

void clp_numbers_read(clp_span record, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = i < record.size / 8 ? clp_get_le(record.data + 8 * i, 8) : 0;
}

void clp_launch_write(const clp_launch *l, clp_buf *out)
{
    uint64_t range[RANGE_NUMBERS] = {l->range.dimensions, l->steady}, shape[SHAPE_NUMBERS];
    for (size_t d = 0; d < 3; d++) {
        range[2 + d] = l->range.global[d];
        range[5 + d] = l->range.local[d];
        range[8 + d] = l->range.offset[d];
    }
    clp_numbers_write(out, "range", range, RANGE_NUMBERS);
    for (size_t i = 0; i < l->block_count; i++) {
        clp_numbers_write(out, "block", &(uint64_t){l->blocks[i].data.size}, 1);
        clp_records_add(out, "named", clp_span_of(l->blocks[i].name.hex));
    }
    for (size_t i = 0; i < l->count; i++) {
        memcpy(shape, &l->arguments[i].shape, sizeof shape);
        clp_numbers_write(out, "argument", shape, SHAPE_NUMBERS);
        if (l->arguments[i].value.size)
            clp_records_add(out, "value", clp_buf_span(&l->arguments[i].value));
    }
}

void clp_launch_read(const clp_record *record, clp_launch *l)
{
    uint64_t numbers[SHAPE_NUMBERS];
    clp_span value = record->value;
    clp_numbers_read(value, numbers, SHAPE_NUMBERS);
    if (clp_equal(record->tag, "range")) {
        l->range.dimensions = (unsigned)numbers[0];
        l->steady = (unsigned)numbers[1];
        for (size_t d = 0; d < 3; d++) {
            l->range.global[d] = (size_t)numbers[2 + d];
            l->range.local[d] = (size_t)numbers[5 + d];
            l->range.offset[d] = (size_t)numbers[8 + d];
        }
    } else if (clp_equal(record->tag, "block")) {
        clp_launch_add_block(l, (clp_span){NULL, (size_t)numbers[0]});
    } else if (clp_equal(record->tag, "named") && l->block_count &&
               value.size == sizeof(clp_digest) - 1 &&
               strspn(value.data, "0123456789abcdef") == value.size) {
        memcpy(l->blocks[l->block_count - 1].name.hex, value.data, sizeof(clp_digest));
    } else if (clp_equal(record->tag, "argument")) {
        clp_shape shape;
        memcpy(&shape, numbers, sizeof shape);
        clp_launch_add(l, shape, (clp_span){0});
    } else if (clp_equal(record->tag, "value") && l->count) {
        clp_buf_add(&l->arguments[l->count - 1].value, value.data, value.size);
    }
}

static bool is_sound_argument(const clp_launch *l, const clp_launch_argument *a)
{
    const clp_shape *s = &a->shape;
    if (!clp_shape_is_memory(s) || !l->block_count)
        return s->passing <= CLP_SAMPLER && (s->passing != CLP_VALUE || s->size == a->value.size);
    size_t room = s->block < l->block_count ? l->blocks[s->block].data.size : 0;
    return s->size && s->size <= room && s->offset <= room - s->size;
}

bool clp_launch_is_sound(const clp_launch *l)
{
    const clp_range *r = &l->range;
    clp_range again;
    bool ok =
        !l->failed &&
        clp_range_of(r->dimensions, r->offset, r->global, r->local[0] ? r->local : NULL, &again) &&
        clp_range_agreement(r, &again) == CLP_STEADY_RANGE;
    for (size_t i = 0; ok && i < l->count; i++)
        ok = is_sound_argument(l, &l->arguments[i]);
    return ok;
}
