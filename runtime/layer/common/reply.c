#include "layer/common/reply.h"

#include <string.h>

cl_int layer_answer(layer_reply reply, const void *data, size_t size)
{
    if (reply.out && reply.room < size)
        return CL_INVALID_VALUE;
    if (reply.out && size)
        memcpy(reply.out, data, size);
    if (reply.written)
        *reply.written = size;
    return CL_SUCCESS;
}

cl_int layer_answer_string(layer_reply reply, const char *text)
{
    return layer_answer(reply, text, strlen(text) + 1);
}
