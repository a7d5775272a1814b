#include "layer/launches/profiling.h"

/* A list of properties is pairs of a name and a value, and then a 0. */
enum { MOST_OTHER_PAIRS = 16, LONGEST_LIST = 2 * (1 + MOST_OTHER_PAIRS) + 1 };

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *err)
{
    return clp_cl->clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
                                        err);
}

/* Writes the given list with profiling added. False for a list that is to stay as it is: one that
 * is too long, or one for a queue on the device, which takes no launches from the host. */
static bool add_profiling(const cl_queue_properties *given, cl_queue_properties list[LONGEST_LIST])
{
    cl_queue_properties flags = CL_QUEUE_PROFILING_ENABLE;
    size_t length = 2; /* the first pair is for the flags */
    for (const cl_queue_properties *pair = given; pair && pair[0]; pair += 2) {
        cl_queue_properties name = pair[0], value = pair[1];
        if (length + 2 >= LONGEST_LIST)
            return false;
        if (name == CL_QUEUE_PROPERTIES) {
            if (value & CL_QUEUE_ON_DEVICE)
                return false;
            flags |= value;
        } else {
            list[length] = name;
            list[length + 1] = value;
            length += 2;
        }
    }
    list[0] = CL_QUEUE_PROPERTIES;
    list[1] = flags;
    list[length] = 0;
    return true;
}

static cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                                     const cl_queue_properties *given, cl_int *err)
{
    cl_queue_properties list[LONGEST_LIST];
    if (!add_profiling(given, list))
        return clp_cl->clCreateCommandQueueWithProperties(context, device, given, err);
    return clp_cl->clCreateCommandQueueWithProperties(context, device, list, err);
}

void layer_add_profiling(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with_properties;
}
