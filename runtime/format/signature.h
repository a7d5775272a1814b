/* The kernels of an image and their arguments. In a bundle this is text: a line for each kernel,
 * then one for each of its arguments, with tabs between the fields of these structs. */
#ifndef CLP_SIGNATURE_H
#define CLP_SIGNATURE_H

#include "format/numbers.h"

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
    const char *effects;    /* the words below, where the compiler was asked; may be NULL */
    const char
        *coarsening; /* "X,Y,Z" if the launch must be divided by that; may be empty or NULL */
} clp_kernel;

/* The words of a kernel's effects, which tell the tuner what it may change. */
#define CLP_KNOWN "known"             /* always there, so that the list is never empty */
#define CLP_WRITES "writes"           /* :INDEX of a buffer or an image that it may write */
#define CLP_MAY_RESTRICT "restrict"   /* :INDEX of a buffer through which no work-items talk */
#define CLP_SEES_GROUPS "sees-groups" /* its results may depend on the group size */
#define CLP_HAS_STATE "has-state"     /* it uses its program's variables, or enqueues kernels */
#define CLP_HAS_FLOATS "has-floats"   /* it computes with floating point */
/* Its options let each build sum in its own order. */
#define CLP_REORDERS_FLOATS "reorders-floats"
/* It has a maths builtin, or a product that a compiler may or may not fuse into a sum. */
#define CLP_ROUNDS_FREELY "rounds-freely"
/* It gives a builtin such as native_recip only values that neighbouring work-items share. */
#define CLP_ESTIMATES_UNIFORMS "estimates-uniforms"
#define CLP_MAY_COARSEN "may-coarsen" /* it can be coarsened, and that changes no result */
/* :DIMENSION along which work-items load the same addresses, in a loop that they can share. */
#define CLP_SHARES_LOADS "shares-loads"
/* :DIMENSION along which neighbours load some of the same addresses, as in a stencil. */
#define CLP_OVERLAPS_LOADS "overlaps-loads"
/* A work-item's own accesses are neighbours in memory, so alignment can make vectors of them. */
#define CLP_WALKS_MEMORY "walks-memory"

/* The need of an image that has a coarsened kernel. A release that would not divide the launch does
 * not know this word, and so refuses the image. */
#define CLP_DIVIDED_NEED "divided-launch"

typedef struct {
    clp_kernel *kernels;
    size_t count;
    clp_argument *arguments; /* of all kernels, which point into this */
    char *text;              /* a copy, cut into the strings of both */
} clp_signatures;

/* Each appends one line. A kernel's arguments must follow it. */
void clp_write_kernel(const clp_kernel *kernel, clp_buf *out);
void clp_write_argument(const clp_argument *argument, clp_buf *out);

/* False when memory runs out. Lines that it does not understand are skipped. */
bool clp_signatures_read(const char *text, clp_signatures *out);
const clp_kernel *clp_signatures_find(const clp_signatures *signatures, const char *name);
void clp_signatures_free(clp_signatures *signatures);

/* Whether the argument is an image, of whatever kind. */
bool clp_argument_is_image(const clp_argument *argument);

/* The type of the number that it is or points to. False for a struct and the like. */
bool clp_argument_number_type(const clp_argument *argument, clp_value_type *type);
/* For the effects that name an argument or a dimension, such as CLP_WRITES. */
bool clp_kernel_has_effect(const clp_kernel *kernel, const char *effect, size_t index);
/* Whether each work-item does the work of several. `factors` gets what the launch's global size
 * must be divided by, which is ones for any other kernel. */
bool clp_kernel_coarsening(const clp_kernel *kernel, size_t factors[3]);

/* Spells a vector as "float4", where Clang has used an attribute. */
void clp_format_type(const char *type, clp_buf *out);
/* Spells the argument as in source: "global const float* x". */
void clp_format_argument(const clp_argument *argument, clp_buf *out);
/* And the kernel: "saxpy(float a, global float* y)". */
void clp_format_kernel(const clp_kernel *kernel, clp_buf *out);

#endif
