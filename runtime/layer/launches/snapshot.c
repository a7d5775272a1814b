/* Copies a launch's memory as it is just before the launch. Nothing here waits, since the launch
 * may depend on an event that the application has yet to set. */
#include "layer/launches/launches.h"

#include <stdlib.h>
#include <string.h>

static uint64_t image_size(cl_mem image, cl_image_info what)
{
    size_t size = 0;
    clp_cl->clGetImageInfo(image, what, sizeof size, &size, NULL);
    return size;
}

static cl_mem_object_type type_of(cl_mem memory)
{
    cl_mem_object_type type = 0;
    if (memory)
        clp_cl->clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
    return type;
}

static void describe_image(cl_mem image, clp_shape *s)
{
    cl_image_format format = {0};
    size_t region[3];
    clp_cl->clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    s->passing = CLP_IMAGE;
    s->image.type = type_of(image);
    s->image.order = format.image_channel_order;
    s->image.channel_type = format.image_channel_data_type;
    s->image.width = image_size(image, CL_IMAGE_WIDTH);
    /* Some drivers give 1, and not 0, for a size that the type lacks. */
    uint64_t type = s->image.type;
    bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
    if (is_3d || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        s->image.height = image_size(image, CL_IMAGE_HEIGHT);
    if (is_3d)
        s->image.depth = image_size(image, CL_IMAGE_DEPTH);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        s->image.layers = image_size(image, CL_IMAGE_ARRAY_SIZE);
    s->image.is_view = type_of(layer_parent_of(image)) == CL_MEM_OBJECT_BUFFER;
    clp_image_region(s, region);
    if (!s->image.is_view)
        s->size = image_size(image, CL_IMAGE_ELEMENT_SIZE) * region[0] * region[1] * region[2];
    else if (s->image.type == CL_MEM_OBJECT_IMAGE2D)
        s->image.row_pitch = image_size(image, CL_IMAGE_ROW_PITCH);
}

static uint64_t sampler_number(const layer_argument *a, cl_sampler_info what)
{
    cl_sampler sampler = NULL;
    cl_uint number = 0;
    if (a->value.size == sizeof(cl_sampler))
        memcpy(&sampler, a->value.data, sizeof(cl_sampler));
    clp_cl->clGetSamplerInfo(sampler, what, sizeof number, &number, NULL);
    return number;
}

static void describe(const layer_argument *a, clp_launch *launch)
{
    static const char null[sizeof(cl_mem)];
    clp_shape s = {.passing = a->passing, .size = a->size};
    clp_span value = a->passing == CLP_VALUE ? clp_buf_span(&a->value) : (clp_span){0};
    if (a->memory) {
        s.size = a->extent.end - a->extent.start;
        if (type_of(a->memory) != CL_MEM_OBJECT_BUFFER)
            describe_image(a->memory, &s);
    } else if (a->passing == CLP_BUFFER) {
        value = (clp_span){null, sizeof null};
        s = (clp_shape){.passing = CLP_VALUE, .size = value.size};
    } else if (a->passing == CLP_SAMPLER) {
        s.sampler.is_normalised = sampler_number(a, CL_SAMPLER_NORMALIZED_COORDS);
        s.sampler.addressing = sampler_number(a, CL_SAMPLER_ADDRESSING_MODE);
        s.sampler.filter = sampler_number(a, CL_SAMPLER_FILTER_MODE);
    }
    clp_launch_add(launch, s, value);
}

/* Whether argument `other` lies in the block that `first` starts, and that spans `whole` so far. */
static bool shares_block(const layer_kernel *k, const clp_launch *launch, size_t first,
                         size_t other, const layer_extent *whole)
{
    return clp_shape_is_linear(&launch->arguments[first].shape)
               ? clp_shape_is_linear(&launch->arguments[other].shape) &&
                     layer_extents_overlap(whole, &k->arguments[other].extent)
               : k->arguments[first].memory == k->arguments[other].memory;
}

/* Adds a block for the argument and for all that overlap it, however indirectly. */
static void add_block(const layer_kernel *k, size_t first, bool *is_placed, layer_snapshot *s)
{
    clp_launch *launch = &s->launch;
    layer_extent whole = k->arguments[first].extent;
    for (size_t i = first; i < k->count; i++)
        if (!is_placed[i] && shares_block(k, launch, first, i, &whole)) {
            const layer_extent *own = &k->arguments[i].extent;
            whole.start = own->start < whole.start ? own->start : whole.start;
            whole.end = own->end > whole.end ? own->end : whole.end;
            is_placed[i] = true;
            launch->arguments[i].shape.block = launch->block_count;
            i = first; /* it may reach those that were passed over */
        }
    const clp_shape *own = &launch->arguments[first].shape;
    for (size_t i = first; i < k->count; i++) {
        clp_shape *shape = &launch->arguments[i].shape;
        if (is_placed[i] && clp_shape_is_linear(shape) && shape->block == launch->block_count)
            shape->offset = k->arguments[i].extent.start - whole.start;
    }
    size_t size = clp_shape_is_linear(own) ? whole.end - whole.start : (size_t)own->size;
    clp_launch_add_block(launch, (clp_span){NULL, size});
    s->bytes += size;
}

const char *layer_snapshot_plan(const layer_kernel *k, const clp_range *range, layer_snapshot *s)
{
    *s = (layer_snapshot){.launch.range = *range};
    if (!layer_knows_arguments(k))
        return "it gets shared virtual memory, or a vendor's own kind";
    for (cl_uint i = 0; i < k->count; i++) {
        if (type_of(k->arguments[i].memory) == CL_MEM_OBJECT_PIPE)
            return "it has a pipe";
        describe(&k->arguments[i], &s->launch);
    }
    bool *is_placed = s->launch.failed ? NULL : clp_zalloc(k->count, sizeof(bool));
    for (cl_uint i = 0; is_placed && i < k->count; i++)
        if (k->arguments[i].memory && !is_placed[i])
            add_block(k, i, is_placed, s);
    bool ok = is_placed && clp_launch_is_sound(&s->launch);
    free(is_placed);
    return ok ? NULL : "the driver does not describe its memory";
}

static bool note_event(cl_int error, const cl_event *event, layer_snapshot *s)
{
    if (!error)
        clp_buf_add(&s->events, event, sizeof(cl_event));
    return !error;
}

/* For memory that the host may not read. */
static bool read_through_buffer(const layer_call *c, cl_mem memory, const size_t *region,
                                clp_span to, layer_snapshot *s)
{
    static const size_t origin[3];
    cl_context context = NULL;
    cl_event copied, read;
    clp_cl->clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    cl_mem stage = clp_cl->clCreateBuffer(context, CL_MEM_READ_WRITE, to.size, NULL, NULL);
    if (!stage)
        return false;
    cl_int error = region
                       ? clp_cl->clEnqueueCopyImageToBuffer(c->queue, memory, stage, origin, region,
                                                            0, c->wait_count, c->waits, &copied)
                       : clp_cl->clEnqueueCopyBuffer(c->queue, memory, stage, 0, 0, to.size,
                                                     c->wait_count, c->waits, &copied);
    bool ok = note_event(error, &copied, s) &&
              note_event(clp_cl->clEnqueueReadBuffer(c->queue, stage, CL_FALSE, 0, to.size,
                                                     (void *)to.data, 1, &copied, &read),
                         &read, s);
    clp_cl->clReleaseMemObject(stage);
    return ok;
}

static bool read_memory(const layer_call *c, cl_mem memory, const clp_shape *shape,
                        layer_snapshot *s)
{
    static const size_t origin[3];
    char *to = s->contents[shape->block].data + shape->offset;
    size_t region[3];
    cl_event event;
    clp_image_region(shape, region);
    if (shape->image.is_view)
        memory = layer_parent_of(memory);
    cl_int error = clp_shape_is_linear(shape)
                       ? clp_cl->clEnqueueReadBuffer(c->queue, memory, CL_FALSE, 0, shape->size, to,
                                                     c->wait_count, c->waits, &event)
                       : clp_cl->clEnqueueReadImage(c->queue, memory, CL_FALSE, origin, region, 0,
                                                    0, to, c->wait_count, c->waits, &event);
    return error == CL_INVALID_OPERATION
               ? read_through_buffer(c, memory, clp_shape_is_linear(shape) ? NULL : region,
                                     (clp_span){to, shape->size}, s)
               : note_event(error, &event, s);
}

bool layer_snapshot_start(const layer_kernel *k, const layer_call *call, layer_snapshot *s)
{
    clp_launch *launch = &s->launch;
    /* Room for every event first: one that was lost could outlive the memory that it fills. */
    bool ok = clp_buf_grow(&s->events, 2 * (size_t)k->count * sizeof(cl_event)) &&
              (s->contents = clp_zalloc(launch->block_count, sizeof *s->contents));
    clp_buf_truncate(&s->events, 0);
    for (size_t i = 0; ok && i < launch->block_count; i++)
        ok = (launch->blocks[i].data.data =
                  clp_buf_grow(&s->contents[i], launch->blocks[i].data.size));
    for (cl_uint i = 0; ok && i < k->count; i++)
        if (k->arguments[i].memory)
            ok = read_memory(call, k->arguments[i].memory, &launch->arguments[i].shape, s);
    return ok;
}

void layer_snapshot_free(layer_snapshot *s)
{
    const cl_event *events = (const cl_event *)(void *)s->events.data;
    for (size_t i = 0; i < s->events.size / sizeof(cl_event); i++)
        clp_cl->clReleaseEvent(events[i]);
    for (size_t i = 0; s->contents && i < s->launch.block_count; i++)
        clp_buf_free(&s->contents[i]);
    free(s->contents);
    clp_buf_free(&s->events);
    clp_launch_free(&s->launch);
}
