/* The launch and the host reference of each kernel in kernels/. */
#ifndef TEST_WORKLOADS_H
#define TEST_WORKLOADS_H

#include "host.h"

/* Those before IMAGE are buffers. An image is n by n pixels of four bytes. */
typedef enum { BYTES, WORDS, HALVES, FLOATS, DOUBLES, IMAGE, LOCAL, VALUE } argument_kind;

typedef struct {
    argument_kind kind;
    size_t size;
    void *data; /* as it is before the launch; buffers hold random values */
} argument;

/* The last argument is the output. */
typedef struct {
    size_t n;
    size_t global[2], local[2]; /* global[1] is 0 in one dimension */
    argument args[4];
    cl_uint count;
} launch;

typedef struct {
    const char *name;
    size_t sizes[3]; /* n for a test, for timing on a CPU, and for timing on a GPU */
    void (*prepare)(launch *l);
    double (*expected)(const launch *l, size_t element);
} workload;

size_t element_size(argument_kind kind);
double element(argument_kind kind, const void *data, size_t i);

/* NULL when there is none of that name. */
const workload *workload_find(const char *name);

#endif
