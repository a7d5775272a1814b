#include "layer/launches/extents.h"

cl_mem layer_parent_of(cl_mem memory)
{
    cl_mem parent = NULL;
    clp_cl->clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    return parent;
}

cl_mem_object_type layer_type_of(cl_mem memory)
{
    cl_mem_object_type type = 0;
    if (memory)
        clp_cl->clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
    return type;
}

static bool ask_size(cl_mem memory, cl_mem_info what, size_t *size)
{
    return clp_cl->clGetMemObjectInfo(memory, what, sizeof *size, size, NULL) == CL_SUCCESS;
}

/* One step from an object up to its parent. A sub-buffer adds its offset to `start`, and the first
 * one on the way sets `size`. An image changes neither. */
static bool step_to_parent(cl_mem memory, size_t *start, size_t *size)
{
    cl_mem_object_type type = layer_type_of(memory);
    if (!type)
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

/* A driver may give the kernel the host's own memory, or a copy of it in a buffer of its own. So
 * both the host's address and the offset in the root count. */
static size_t alignment_of(cl_mem memory, const void *host, size_t offset)
{
    uintptr_t bits = (uintptr_t)host | offset;
    if (!bits || layer_type_of(memory) != CL_MEM_OBJECT_BUFFER)
        return SIZE_MAX;
    return bits & (~bits + 1); /* the lowest that is set */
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
    size_t alignment = alignment_of(memory, host, start);
    start += (uintptr_t)host;
    *extent = (layer_extent){
        .root = host ? NULL : root, .start = start, .end = start + size, .alignment = alignment};
    return true;
}

bool layer_extents_overlap(const layer_extent *a, const layer_extent *b)
{
    return a->root == b->root && a->start < b->end && b->start < a->end;
}
