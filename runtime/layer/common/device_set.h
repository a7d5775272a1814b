/* A set of devices, kept in a clp_buf as the array of ids that OpenCL's functions take. */
#ifndef CLP_LAYER_DEVICE_SET_H
#define CLP_LAYER_DEVICE_SET_H

#include "opencl/opencl.h"

static inline const cl_device_id *layer_ids(const clp_buf *devices)
{
    return (const cl_device_id *)(const void *)devices->data;
}

static inline cl_uint layer_id_count(const clp_buf *devices)
{
    return (cl_uint)(devices->size / sizeof(cl_device_id));
}

static inline bool layer_has_device(const clp_buf *devices, cl_device_id device)
{
    for (cl_uint i = 0; i < layer_id_count(devices); i++)
        if (layer_ids(devices)[i] == device)
            return true;
    return false;
}

/* Adds the device, unless the set has it. */
static inline void layer_add_device(clp_buf *devices, cl_device_id device)
{
    if (!layer_has_device(devices, device))
        clp_buf_add(devices, &device, sizeof(cl_device_id));
}

#endif
