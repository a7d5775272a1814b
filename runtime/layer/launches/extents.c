#include "layer/launches/extents.h"

cl_mem layer_parent_of(cl_mem memory)
{
    cl_mem parent = NULL;
    clp_cl->clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    return parent;
}

static bool ask_size(cl_mem memory, cl_mem_info what, size_t *size)
{
    return clp_cl->clGetMemObjectInfo(memory, what, sizeof *size, size, NULL) == CL_SUCCESS;
}

/* One step from an object up to its parent. A sub-buffer adds its offset to `start`, and the first
 * one on the way sets `size`. An image changes neither. */
static bool step_to_parent(cl_mem memory, size_t *start, size_t *size)
{
    cl_mem_object_type type = 0;
    if (clp_cl->clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL))
        return false;
    if (type != CL_MEM_OBJECT_BUFFER)
        return true;
    size_t offset = 0;
    if (!ask_size(memory, CL_MEM_OFFSET, &offset))
        return false;
    *start += offset;
    if (*size)
        return true;
    return ask_size(memory, CL_MEM_SIZE, size);
}

bool layer_extent_of(cl_mem memory, layer_extent *extent)
{
    size_t start = 0, size = 0;
    cl_mem root = memory;
    for (cl_mem parent = layer_parent_of(root); parent; parent = layer_parent_of(root)) {
        if (!step_to_parent(root, &start, &size))
            return false;
        root = parent;
    }
    if (!size && !ask_size(root, CL_MEM_SIZE, &size))
        return false;
    if (!size) /* an object must still overlap itself */
        size = 1;
    void *host = NULL;
    if (clp_cl->clGetMemObjectInfo(root, CL_MEM_HOST_PTR, sizeof host, &host, NULL))
        return false;
    start += (uintptr_t)host;
    *extent = (layer_extent){.root = host ? NULL : root, .start = start, .end = start + size};
    return true;
}

bool layer_extents_overlap(const layer_extent *a, const layer_extent *b)
{
    return a->root == b->root && a->start < b->end && b->start < a->end;
}
