/* A layer to put below clpipe's. It says when source reaches the driver. */
#include <CL/cl_layer.h>
#include <stdio.h>
#include <string.h>

static cl_icd_dispatch below, table;

static cl_program create(cl_context context, cl_uint count, const char **strings,
                         const size_t *lengths, cl_int *err)
{
    (void)fprintf(stderr, "spy: the driver got source\n");
    return below.clCreateProgramWithSource(context, count, strings, lengths, err);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *out, size_t *written)
{
    if (name != CL_LAYER_API_VERSION || (out && room < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (out)
        *(cl_layer_api_version *)out = CL_LAYER_API_VERSION_100;
    if (written)
        *written = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                   const cl_icd_dispatch **own)
{
    *own_count = count < sizeof table / sizeof(void *) ? count : sizeof table / sizeof(void *);
    memcpy(&below, target, *own_count * sizeof(void *));
    table = below;
    table.clCreateProgramWithSource = create;
    *own = &table;
    return CL_SUCCESS;
}
