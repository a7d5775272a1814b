/* One launch of a kernel: its sizes and its arguments. The command line, a recording, `run`, `tune`
 * and the layer's guards all use this type. docs/formats.md has its records. */
#ifndef CLP_LAUNCH_H
#define CLP_LAUNCH_H

#include "base/hash.h"
#include "format/numbers.h"
#include "format/records.h"

/* Past `dimensions`, the sizes are 1 and the offsets 0. */
typedef struct {
    unsigned dimensions;
    size_t global[3], offset[3];
    size_t local[3]; /* all 0 for the driver's choice */
} clp_range;

/* These numbers are stored. A null buffer is a CLP_VALUE. */
typedef enum { CLP_VALUE, CLP_LOCAL, CLP_BUFFER, CLP_IMAGE, CLP_SAMPLER } clp_passing;
/* Which parts of a range were the same in every launch of a kernel. CLP_STEADY_RANGE is all. */
enum { CLP_STEADY_GLOBAL = 1, CLP_STEADY_LOCAL = 2, CLP_STEADY_OFFSET = 4, CLP_STEADY_RANGE = 7 };

/* How an argument is passed. A file stores this struct as a row of numbers, so it holds only
 * uint64_t, and new fields go at its end. */
typedef struct {
    uint64_t passing, size; /* a clp_passing, and bytes */
    uint64_t is_steady;     /* the value is the same in every launch */
    uint64_t is_written;    /* the kernel may write it; the recorder does not know */
    uint64_t block, offset; /* where a buffer or an image lies among the launch's blocks */
    struct {
        uint64_t type, order, channel_type, width, height, depth, layers; /* as OpenCL has them */
        uint64_t is_view, row_pitch; /* it is made from a buffer, with that pitch */
    } image;
    struct {
        uint64_t is_normalised, addressing, filter;
    } sampler;
} clp_shape;

typedef struct {
    clp_shape shape;
    clp_buf value; /* for CLP_VALUE */

    /* These are not stored. */
    clp_buf label;       /* for messages */
    clp_value_type type; /* of its elements; `scalar` is NULL where they are just bytes */
    bool is_output;      /* its contents are results */
    uint64_t row;        /* the last size of the array that filled it, or 0 */
} clp_launch_argument;

/* Memory as it was before the launch. Arguments that overlap share a block. */
typedef struct {
    clp_span data;   /* borrowed; in a recording that is not loaded, only the size is set */
    clp_digest name; /* of the data, in a recording */
} clp_block;

typedef struct {
    clp_range range;
    unsigned steady; /* CLP_STEADY_ bits */
    /* In every launch of the kernel, every buffer started at a multiple of this power of two. It is
     * 0 where that is not known: in a typed launch, and in a recording of release 0.2.0. */
    size_t alignment;
    clp_launch_argument *arguments;
    size_t count, capacity;
    clp_block *blocks;
    size_t block_count, block_capacity;
    bool failed;
} clp_launch;

/* From clEnqueueNDRangeKernel's arguments. False when those cannot be right. */
bool clp_range_of(unsigned dimensions, const size_t *offset, const size_t *global,
                  const size_t *local, clp_range *range);
/* The CLP_STEADY_ bits of what is the same in both. */
unsigned clp_range_agreement(const clp_range *a, const clp_range *b);
double clp_range_items(const clp_range *range);
/* Whether the driver has a choice of group sizes. */
bool clp_range_leaves_group_open(const clp_range *range);
/* Whether groups of that size fill the range wholly. A size of 0 is the driver's choice, and does.
 */
bool clp_range_divides(const clp_range *range, const size_t local[3]);
/* Makes a group size that does not fill the range wholly just so much smaller that it does. */
void clp_range_shrink_group(clp_range *range);

/* Each returns the new item, or NULL when memory ran out. */
clp_launch_argument *clp_launch_add(clp_launch *launch, clp_shape shape, clp_span value);
clp_block *clp_launch_add_block(clp_launch *launch, clp_span data);
bool clp_shape_is_memory(const clp_shape *shape);
/* A buffer, or an image that is made from one. */
bool clp_shape_is_linear(const clp_shape *shape);
/* An image's sizes, as clEnqueueReadImage takes them. */
void clp_image_region(const clp_shape *image, size_t region[3]);
/* Whether a written argument shares bytes with another. */
bool clp_launch_overlaps(const clp_launch *launch);
void clp_launch_copy(const clp_launch *launch, clp_launch *copy);
void clp_launch_free(clp_launch *launch);

/* Writes and reads a record of 64-bit numbers. Those that an older writer lacked read as 0. */
void clp_numbers_write(clp_buf *out, const char *tag, const uint64_t *numbers, size_t count);
void clp_numbers_read(clp_span record, uint64_t *numbers, size_t count);

/* Appends the launch's records. Of a block, they have only the size and the name. */
void clp_launch_write(const clp_launch *launch, clp_buf *out);
/* Takes the record if it is one of a launch's. */
void clp_launch_read(const clp_record *record, clp_launch *launch);
/* After reading: whether the range is valid, and each argument lies inside its block. */
bool clp_launch_is_sound(const clp_launch *launch);

#endif
