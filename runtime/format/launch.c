#include "format/launch.h"

#include <stdlib.h>
#include <string.h>

/* Where the numbers lie in the record "range". The last three have one for each dimension. */
enum { DIMENSIONS_AT, STEADY_AT, GLOBAL_AT, LOCAL_AT = 5, OFFSET_AT = 8, RANGE_NUMBERS = 11 };
enum { SHAPE_NUMBERS = sizeof(clp_shape) / sizeof(uint64_t) };

bool clp_range_of(unsigned dimensions, const size_t *offset, const size_t *global,
                  const size_t *local, clp_range *range)
{
    range->dimensions = dimensions;
    if (dimensions < 1 || dimensions > 3 || !global)
        return false;
    for (unsigned d = 0; d < 3; d++) {
        bool is_used = d < dimensions;
        range->global[d] = is_used ? global[d] : 1;
        range->offset[d] = is_used && offset ? offset[d] : 0;
        if (local)
            range->local[d] = is_used ? local[d] : 1;
        else
            range->local[d] = 0;
        if (!range->global[d] || (local && !range->local[d]))
            return false;
    }
    return true;
}

unsigned clp_range_agreement(const clp_range *a, const clp_range *b)
{
    if (a->dimensions != b->dimensions)
        return 0;
    unsigned same = 0;
    if (memcmp(a->global, b->global, sizeof a->global) == 0)
        same |= CLP_STEADY_GLOBAL;
    if (memcmp(a->local, b->local, sizeof a->local) == 0)
        same |= CLP_STEADY_LOCAL;
    if (memcmp(a->offset, b->offset, sizeof a->offset) == 0)
        same |= CLP_STEADY_OFFSET;
    return same;
}

double clp_range_items(const clp_range *range)
{
    return (double)range->global[0] * (double)range->global[1] * (double)range->global[2];
}

bool clp_range_leaves_group_open(const clp_range *range)
{
    return !range->local[0] && clp_range_items(range) > 1;
}

bool clp_range_divides(const clp_range *range, const size_t local[3])
{
    if (!local[0])
        return true;
    for (size_t d = 0; d < 3; d++)
        if (!local[d] || range->global[d] % local[d])
            return false;
    return true;
}

void clp_range_shrink_group(clp_range *range)
{
    for (size_t d = 0; range->local[0] && d < 3; d++) {
        if (range->local[d] > range->global[d])
            range->local[d] = range->global[d];
        while (range->global[d] % range->local[d])
            range->local[d]--;
    }
}

clp_launch_argument *clp_launch_add(clp_launch *launch, clp_shape shape, clp_span value)
{
    if (!clp_reserve(&launch->arguments, &launch->capacity, launch->count + 1,
                     sizeof *launch->arguments))
        launch->failed = true;
    if (launch->failed)
        return NULL;
    clp_launch_argument *a = &launch->arguments[launch->count++];
    a->shape = shape;
    if (value.size)
        clp_buf_add(&a->value, value.data, value.size);
    launch->failed = a->value.failed;
    return a;
}

clp_block *clp_launch_add_block(clp_launch *launch, clp_span data)
{
    if (!clp_reserve(&launch->blocks, &launch->block_capacity, launch->block_count + 1,
                     sizeof(clp_block)))
        launch->failed = true;
    if (launch->failed)
        return NULL;
    clp_block *block = &launch->blocks[launch->block_count++];
    block->data = data;
    return block;
}

bool clp_shape_is_memory(const clp_shape *shape)
{
    return shape->passing == CLP_BUFFER || shape->passing == CLP_IMAGE;
}

bool clp_shape_is_linear(const clp_shape *shape)
{
    return shape->passing == CLP_BUFFER || (shape->passing == CLP_IMAGE && shape->image.is_view);
}

void clp_image_region(const clp_shape *shape, size_t region[3])
{
    const uint64_t sizes[] = {shape->image.width, shape->image.height, shape->image.depth,
                              shape->image.layers};
    size_t count = 0;
    region[0] = region[1] = region[2] = 1;
    for (size_t i = 0; i < CLP_COUNT(sizes) && count < 3; i++)
        if (sizes[i])
            region[count++] = (size_t)sizes[i];
}

static bool share_bytes(const clp_shape *a, const clp_shape *b)
{
    if (!clp_shape_is_memory(a) || !clp_shape_is_memory(b) || a->block != b->block)
        return false;
    return a->offset < b->offset + b->size && b->offset < a->offset + a->size;
}

bool clp_launch_overlaps(const clp_launch *launch)
{
    for (size_t i = 0; i < launch->count; i++) {
        const clp_shape *written = &launch->arguments[i].shape;
        if (!written->is_written)
            continue;
        for (size_t k = 0; k < launch->count; k++)
            if (k != i && share_bytes(written, &launch->arguments[k].shape))
                return true;
    }
    return false;
}

void clp_launch_copy(const clp_launch *launch, clp_launch *copy)
{
    *copy = (clp_launch){
        .range = launch->range, .steady = launch->steady, .alignment = launch->alignment};
    for (size_t i = 0; i < launch->count; i++) {
        const clp_launch_argument *from = &launch->arguments[i];
        clp_launch_argument *to = clp_launch_add(copy, from->shape, clp_buf_span(&from->value));
        if (to) {
            clp_buf_puts(&to->label, clp_buf_str(&from->label));
            to->type = from->type;
            to->is_output = from->is_output;
            to->row = from->row;
        }
    }
    for (size_t i = 0; i < launch->block_count; i++)
        if (clp_launch_add_block(copy, launch->blocks[i].data))
            copy->blocks[i].name = launch->blocks[i].name;
}

void clp_launch_free(clp_launch *launch)
{
    for (size_t i = 0; i < launch->count; i++) {
        clp_buf_free(&launch->arguments[i].value);
        clp_buf_free(&launch->arguments[i].label);
    }
    free(launch->arguments);
    free(launch->blocks);
    *launch = (clp_launch){0};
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
    const size_t size = sizeof *numbers;
    for (size_t i = 0; i < count; i++)
        numbers[i] = i < record.size / size ? clp_get_le(record.data + size * i, size) : 0;
}

void clp_launch_write(const clp_launch *launch, clp_buf *out)
{
    uint64_t range[RANGE_NUMBERS] = {
        [DIMENSIONS_AT] = launch->range.dimensions, [STEADY_AT] = launch->steady};
    for (size_t d = 0; d < 3; d++) {
        range[GLOBAL_AT + d] = launch->range.global[d];
        range[LOCAL_AT + d] = launch->range.local[d];
        range[OFFSET_AT + d] = launch->range.offset[d];
    }
    clp_numbers_write(out, "range", range, RANGE_NUMBERS);
    if (launch->alignment)
        clp_numbers_write(out, "aligned", &(uint64_t){launch->alignment}, 1);
    for (size_t i = 0; i < launch->block_count; i++) {
        clp_numbers_write(out, "block", &(uint64_t){launch->blocks[i].data.size}, 1);
        clp_records_add(out, "named", clp_span_of(launch->blocks[i].name.hex));
    }
    for (size_t i = 0; i < launch->count; i++) {
        uint64_t shape[SHAPE_NUMBERS];
        memcpy(shape, &launch->arguments[i].shape, sizeof shape);
        clp_numbers_write(out, "argument", shape, SHAPE_NUMBERS);
        if (launch->arguments[i].value.size)
            clp_records_add(out, "value", clp_buf_span(&launch->arguments[i].value));
    }
}

static void read_range(clp_span record, clp_launch *launch)
{
    uint64_t numbers[RANGE_NUMBERS];
    clp_numbers_read(record, numbers, RANGE_NUMBERS);
    launch->range.dimensions = (unsigned)numbers[DIMENSIONS_AT];
    launch->steady = (unsigned)numbers[STEADY_AT];
    for (size_t d = 0; d < 3; d++) {
        launch->range.global[d] = (size_t)numbers[GLOBAL_AT + d];
        launch->range.local[d] = (size_t)numbers[LOCAL_AT + d];
        launch->range.offset[d] = (size_t)numbers[OFFSET_AT + d];
    }
}

static void read_argument(clp_span record, clp_launch *launch)
{
    uint64_t numbers[SHAPE_NUMBERS];
    clp_shape shape;
    clp_numbers_read(record, numbers, SHAPE_NUMBERS);
    memcpy(&shape, numbers, sizeof shape);
    clp_launch_add(launch, shape, (clp_span){0});
}

/* A block's name becomes that of a file, so nothing but a digest is taken for one. */
static bool is_digest(clp_span text)
{
    return text.size == sizeof(clp_digest) - 1 &&
           strspn(text.data, "0123456789abcdef") == text.size;
}

/* "named" and "value" belong to the block and the argument that were read last. */
void clp_launch_read(const clp_record *record, clp_launch *launch)
{
    clp_span value = record->value;
    if (clp_equal(record->tag, "range")) {
        read_range(value, launch);
    } else if (clp_equal(record->tag, "aligned")) {
        uint64_t alignment;
        clp_numbers_read(value, &alignment, 1);
        launch->alignment = (size_t)alignment;
    } else if (clp_equal(record->tag, "block")) {
        uint64_t size;
        clp_numbers_read(value, &size, 1);
        clp_launch_add_block(launch, (clp_span){NULL, (size_t)size});
    } else if (clp_equal(record->tag, "named") && launch->block_count && is_digest(value)) {
        memcpy(launch->blocks[launch->block_count - 1].name.hex, value.data, sizeof(clp_digest));
    } else if (clp_equal(record->tag, "argument")) {
        read_argument(value, launch);
    } else if (clp_equal(record->tag, "value") && launch->count) {
        clp_buf_add(&launch->arguments[launch->count - 1].value, value.data, value.size);
    }
}

static bool is_sound_argument(const clp_launch *launch, const clp_launch_argument *a)
{
    const clp_shape *shape = &a->shape;
    if (shape->passing == CLP_VALUE)
        return shape->size == a->value.size;
    if (!clp_shape_is_memory(shape) || !launch->block_count) /* a guard's launch has no blocks */
        return shape->passing <= CLP_SAMPLER;
    size_t room = shape->block < launch->block_count ? launch->blocks[shape->block].data.size : 0;
    return shape->size && shape->size <= room && shape->offset <= room - shape->size;
}

/* Whether the range is one that clp_range_of could have made. */
static bool is_sound_range(const clp_range *range)
{
    const size_t *local = range->local[0] ? range->local : NULL;
    clp_range again;
    if (!clp_range_of(range->dimensions, range->offset, range->global, local, &again))
        return false;
    return clp_range_agreement(range, &again) == CLP_STEADY_RANGE;
}

bool clp_launch_is_sound(const clp_launch *launch)
{
    if (launch->failed || !is_sound_range(&launch->range))
        return false;
    for (size_t i = 0; i < launch->count; i++)
        if (!is_sound_argument(launch, &launch->arguments[i]))
            return false;
    return true;
}
