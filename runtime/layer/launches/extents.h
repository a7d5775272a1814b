/* Finds where a memory object's bytes lie, to tell whether two arguments of a kernel overlap, and
 * how a buffer is aligned.
 *
 * Different objects can share bytes: as sub-buffers of one buffer, as images that are made from it,
 * or through the host's memory that they use. The driver's queries lead from each object up to the
 * *root* that it is made from, and give its place there. */
#ifndef CLP_LAYER_EXTENTS_H
#define CLP_LAYER_EXTENTS_H

#include "opencl/opencl.h"

typedef struct {
    cl_mem root;          /* NULL where the root uses the host's memory */
    uintptr_t start, end; /* offsets in the root, or with no root, addresses of the host */
    /* The largest power of two that a buffer's start is sure to be a multiple of, on a device whose
     * own buffers are aligned at least as well. It is SIZE_MAX for one of those, and for an image.
     */
    size_t alignment;
} layer_extent;

/* False for what is no memory object. An image that is made from a buffer counts as all of that
 * buffer. */
bool layer_extent_of(cl_mem memory, layer_extent *extent);
bool layer_extents_overlap(const layer_extent *a, const layer_extent *b);
/* What a sub-buffer or an image is made from, or NULL. */
cl_mem layer_parent_of(cl_mem memory);
/* 0 for NULL, and for what is no memory object. */
cl_mem_object_type layer_type_of(cl_mem memory);

#endif
