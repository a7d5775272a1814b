/* The kernels of an image and their arguments. In a bundle this is text: a line for each kernel,
 * then one for each of its arguments, with tabs between the fields of these structs. */
#ifndef CLP_SIGNATURE_H
#define CLP_SIGNATURE_H

#include "base/strings.h"

typedef struct {
    const char *name;       /* may be empty */
    const char *type;       /* as written, such as "real_t*" */
    const char *base_type;  /* with typedefs resolved, such as "float4*" */
    const char *space;      /* global, constant, local or private */
    const char *access;     /* read_only, write_only, read_write or none */
    const char *qualifiers; /* const, restrict, volatile, pipe */
    const char *size;       /* in bytes: of the value, or of what it points to if that is known */
} clp_argument;

typedef struct {
    const char *name;
    const char *group_size; /* a required one, as "X,Y,Z", or empty */
    const clp_argument *arguments;
    size_t argument_count;
    const char *attributes; /* as the driver spelled them, in a cache entry; may be NULL */
} clp_kernel;

typedef struct {
    clp_kernel *kernels;
    size_t count;
    clp_argument *arguments;
    char *text;
} clp_signatures;

void clp_write_kernel(const clp_kernel *kernel, clp_buf *out);
void clp_write_argument(const clp_argument *argument, clp_buf *out);

/* False when memory runs out. Lines that it does not understand are skipped. */
bool clp_signatures_read(const char *text, clp_signatures *out);
const clp_kernel *clp_signatures_find(const clp_signatures *signatures, const char *name);
void clp_signatures_free(clp_signatures *signatures);

/* Whether the argument is an image, of whatever kind. */
bool clp_argument_is_image(const clp_argument *argument);

/* Spells the argument as in source: "global const float* x". */
void clp_format_argument(const clp_argument *argument, clp_buf *out);
/* And the kernel: "saxpy(float a, global float* y)". */
void clp_format_kernel(const clp_kernel *kernel, clp_buf *out);

#endif
