/* The first step of a snapshot (snapshot.h): describes each argument of a launch from the driver's
 * queries, and gives each memory object its place in a block.
 *
 * Buffers, and images that are made from buffers, are *linear*: ranges of bytes, which share a
 * block where they overlap. Any other image has a block of its own. */
#include "layer/launches/argument_calls.h"
#include "layer/launches/snapshot.h"

#include <stdlib.h>
#include <string.h>

static uint64_t image_size(cl_mem image, cl_image_info what)
{
    size_t size = 0;
    clp_cl->clGetImageInfo(image, what, sizeof size, &size, NULL);
    return size;
}

/* An image that is made from a buffer keeps the `size` that the shape has, which is the buffer's.
 */
static void describe_image(cl_mem image, clp_shape *shape)
{
    cl_image_format format = {0};
    clp_cl->clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    cl_mem_object_type type = layer_type_of(image);
    shape->passing = CLP_IMAGE;
    shape->image.type = type;
    shape->image.order = format.image_channel_order;
    shape->image.channel_type = format.image_channel_data_type;

    /* Only the sizes that the type has are asked for. For the others, some drivers give 1, not 0.
     */
    bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
    shape->image.width = image_size(image, CL_IMAGE_WIDTH);
    if (is_3d || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        shape->image.height = image_size(image, CL_IMAGE_HEIGHT);
    if (is_3d)
        shape->image.depth = image_size(image, CL_IMAGE_DEPTH);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        shape->image.layers = image_size(image, CL_IMAGE_ARRAY_SIZE);

    shape->image.is_view = layer_type_of(layer_parent_of(image)) == CL_MEM_OBJECT_BUFFER;
    if (!shape->image.is_view) {
        size_t region[3];
        clp_image_region(shape, region);
        shape->size = image_size(image, CL_IMAGE_ELEMENT_SIZE) * region[0] * region[1] * region[2];
    } else if (type == CL_MEM_OBJECT_IMAGE2D) {
        shape->image.row_pitch = image_size(image, CL_IMAGE_ROW_PITCH);
    }
}

static uint64_t sampler_number(cl_sampler sampler, cl_sampler_info what)
{
    cl_uint number = 0;
    clp_cl->clGetSamplerInfo(sampler, what, sizeof number, &number, NULL);
    return number;
}

static void describe_sampler(const layer_argument *argument, clp_shape *shape)
{
    cl_sampler sampler = NULL;
    if (argument->value.size == sizeof(cl_sampler))
        memcpy(&sampler, argument->value.data, sizeof(cl_sampler));
    shape->sampler.is_normalised = sampler_number(sampler, CL_SAMPLER_NORMALIZED_COORDS);
    shape->sampler.addressing = sampler_number(sampler, CL_SAMPLER_ADDRESSING_MODE);
    shape->sampler.filter = sampler_number(sampler, CL_SAMPLER_FILTER_MODE);
}

static void add_argument(const layer_argument *argument, clp_launch *launch)
{
    static const char NULL_BUFFER[sizeof(cl_mem)];
    clp_shape shape = {.passing = argument->passing, .size = argument->size};
    clp_span value = {0};
    if (argument->memory) {
        shape.size = argument->extent.end - argument->extent.start;
        if (layer_type_of(argument->memory) != CL_MEM_OBJECT_BUFFER)
            describe_image(argument->memory, &shape);
    } else if (argument->passing == CLP_BUFFER) { /* a null buffer is stored as a value */
        value = (clp_span){NULL_BUFFER, sizeof NULL_BUFFER};
        shape = (clp_shape){.passing = CLP_VALUE, .size = value.size};
    } else if (argument->passing == CLP_SAMPLER) {
        describe_sampler(argument, &shape);
    } else if (argument->passing == CLP_VALUE) {
        value = clp_buf_span(&argument->value);
    }
    clp_launch_add(launch, shape, value);
}

/* Whether argument `other` belongs in the block that argument `first` starts, and that spans
 * `whole` so far. */
static bool shares_block(const layer_kernel *kernel, const clp_launch *launch, size_t first,
                         size_t other, const layer_extent *whole)
{
    if (!clp_shape_is_linear(&launch->arguments[first].shape))
        return kernel->arguments[first].memory == kernel->arguments[other].memory;
    return clp_shape_is_linear(&launch->arguments[other].shape) &&
           layer_extents_overlap(whole, &kernel->arguments[other].extent);
}

/* Puts argument `first` in the launch's next block, with all that overlap it, however indirectly.
 * Returns what they span together. */
static layer_extent place_overlapping(const layer_kernel *kernel, clp_launch *launch, size_t first,
                                      bool *is_placed)
{
    layer_extent whole = kernel->arguments[first].extent;
    bool has_added = true;
    while (has_added) { /* a block that has grown may reach arguments that were passed over */
        has_added = false;
        for (size_t i = first; i < kernel->argument_count; i++) {
            if (is_placed[i] || !shares_block(kernel, launch, first, i, &whole))
                continue;
            const layer_extent *extent = &kernel->arguments[i].extent;
            if (extent->start < whole.start)
                whole.start = extent->start;
            if (extent->end > whole.end)
                whole.end = extent->end;
            launch->arguments[i].shape.block = launch->block_count;
            is_placed[i] = true;
            has_added = true;
        }
    }
    return whole;
}

static void add_block(const layer_kernel *kernel, size_t first, bool *is_placed,
                      layer_snapshot *snapshot)
{
    clp_launch *launch = &snapshot->launch;
    CLP_ASSERT(launch->count == kernel->argument_count);
    layer_extent whole = place_overlapping(kernel, launch, first, is_placed);
    for (size_t i = first; i < kernel->argument_count; i++) {
        clp_shape *shape = &launch->arguments[i].shape;
        bool is_in_block = is_placed[i] && shape->block == launch->block_count;
        if (is_in_block && clp_shape_is_linear(shape))
            shape->offset = kernel->arguments[i].extent.start - whole.start;
    }
    const clp_shape *shape = &launch->arguments[first].shape;
    size_t size = clp_shape_is_linear(shape) ? whole.end - whole.start : (size_t)shape->size;
    clp_launch_add_block(launch, (clp_span){NULL, size});
    snapshot->bytes += size;
}

/* False when memory runs out. */
static bool add_blocks(const layer_kernel *kernel, layer_snapshot *snapshot)
{
    if (snapshot->launch.failed)
        return false;
    bool *is_placed = clp_zalloc(kernel->argument_count, sizeof(bool));
    if (!is_placed)
        return false;
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].memory && !is_placed[i])
            add_block(kernel, i, is_placed, snapshot);
    free(is_placed);
    return true;
}

const char *layer_snapshot_plan(const layer_kernel *kernel, const clp_range *range,
                                layer_snapshot *snapshot)
{
    *snapshot = (layer_snapshot){.launch.range = *range};
    if (!layer_knows_arguments(kernel))
        return "it gets shared virtual memory, or a vendor's own kind";
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        if (layer_type_of(kernel->arguments[i].memory) == CL_MEM_OBJECT_PIPE)
            return "it has a pipe";
        add_argument(&kernel->arguments[i], &snapshot->launch);
    }
    if (!add_blocks(kernel, snapshot) || !clp_launch_is_sound(&snapshot->launch))
        return "the driver does not describe its memory";
    return NULL;
}
