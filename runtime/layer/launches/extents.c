/* Where a memory object's bytes lie, from the driver's own answers. */
#include "layer/launches/launches.h"

cl_mem layer_parent_of(cl_mem memory)
{
    cl_mem parent = NULL;
    clp_cl->clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    return parent;
}

static bool ask_size(cl_mem memory, cl_mem_info what, size_t *size)
{
    return !clp_cl->clGetMemObjectInfo(memory, what, sizeof *size, size, NULL);
}

/* An image that is made from a buffer counts as all of that. */
bool layer_extent_of(cl_mem memory, layer_extent *extent)
{
    size_t size = 0, start = 0, offset = 0;
    bool ok = true;
    for (cl_mem parent; ok && (parent = layer_parent_of(memory)); memory = parent) {
        cl_mem_object_type type = 0;
        ok = !clp_cl->clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
        if (ok && type == CL_MEM_OBJECT_BUFFER) {
            ok = ask_size(memory, CL_MEM_OFFSET, &offset) &&
                 (size || ask_size(memory, CL_MEM_SIZE, &size));
            start += offset;
        }
    }
    void *host = NULL;
    ok = ok && (size || ask_size(memory, CL_MEM_SIZE, &size)) &&
         !clp_cl->clGetMemObjectInfo(memory, CL_MEM_HOST_PTR, sizeof host, &host, NULL);
    start += (uintptr_t)host;
    *extent = (layer_extent){host ? NULL : memory, start, start + (size ? size : 1)};
    return ok;
}

bool layer_extents_overlap(const layer_extent *a, const layer_extent *b)
{
    return a->root == b->root && a->start < b->end && b->start < a->end;
}

cl_device_id layer_queue_device(cl_command_queue queue)
{
    cl_device_id device = NULL;
    clp_cl->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    return device;
}
