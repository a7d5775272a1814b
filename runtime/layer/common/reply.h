/* Answers a clGet...Info query by OpenCL's rules, where the layer answers in the driver's place. */
#ifndef CLP_LAYER_REPLY_H
#define CLP_LAYER_REPLY_H

#include "opencl/opencl.h"

/* The last three parameters of every such query. */
typedef struct {
    size_t room;     /* the bytes at `out` */
    void *out;       /* gets the answer, unless it is NULL */
    size_t *written; /* gets the answer's size, unless it is NULL */
} layer_reply;

/* CL_INVALID_VALUE when the answer does not fit. */
cl_int layer_answer(layer_reply reply, const void *data, size_t size);
/* The answer includes the NUL. */
cl_int layer_answer_string(layer_reply reply, const char *text);

#endif
