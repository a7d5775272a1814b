/* The OpenCL devices of this machine. */
#ifndef DRIVER_LOCAL_DEVICES_H
#define DRIVER_LOCAL_DEVICES_H

#include "common/message.h"
#include "device/device.h"

typedef struct {
    clp_device *items;
    size_t count, capacity;
} device_list;

/* Every device of every platform. Having none is an error. */
exit_status devices_find(device_list *devices);
void devices_free(device_list *devices);

/* Whether --device=`wanted` names the device at `index`. NULL names the first. */
bool device_matches(const char *wanted, size_t index, const char *name, const char *platform);

/* One device with a context. */
typedef struct {
    device_list all;
    const clp_device *device;
    cl_context context;
} device_session;

exit_status session_open(const char *wanted, device_session *session);
/* For an application's program. With no `wanted`, it takes the device that has the digest
 * `recorded`, if that is here. An empty digest makes this session_open. */
exit_status session_open_recorded(const char *wanted, const char *recorded,
                                  device_session *session);
void session_close(device_session *session);

/* Says which OpenCL call failed, unless `error` is CL_SUCCESS. */
exit_status check_cl(cl_int error, const char *what);

#endif
