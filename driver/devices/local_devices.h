/* Finds this machine's OpenCL devices, and opens the one that --device means. The devices of all
 * platforms are numbered together, in the order in which `clpipe devices` lists them. */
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

/* Whether --device=`wanted` means the device at `index`. `wanted` is that number, or a part of the
 * device's or the platform's name, in any case. NULL means the first device. */
bool device_matches(const char *wanted, size_t index, const char *name, const char *platform);

/* One device with a context. */
typedef struct {
    device_list all;
    const clp_device *device;
    cl_context context;
} device_session;

/* Opens the first device that matches `wanted`. Close the session even after a failure. */
exit_status session_open(const char *wanted, device_session *session);
/* The same for a recorded launch. With no `wanted`, it prefers the device that the launch was
 * recorded on, whose digest is `recorded`. That may be "". */
exit_status session_open_recorded(const char *wanted, const char *recorded,
                                  device_session *session);
void session_close(device_session *session);

/* Fails unless `error` is CL_SUCCESS, with a message that `what` gave that error. */
exit_status check_cl(cl_int error, const char *what);

#endif
