/* A device as `clpipe devices --json` saves it, and back. What is saved is all that the loader's
 * choice of an image depends on, so that choice can be made on a machine that lacks the device. */
#ifndef DRIVER_SAVED_DEVICE_H
#define DRIVER_SAVED_DEVICE_H

#include "device/device.h"
#include "devices/json.h"

/* A new object. */
json_t *saved_device_write(const clp_device *device);
/* Sets all of `device` but its `id` and `platform`. Older profiles lack some members, and `assumed`
 * gets a phrase for what is taken in the place of each. */
void saved_device_read(const json_t *saved, clp_device *device, clp_list *assumed);
/* Appends the device's name for --arch, if it has one. */
void saved_device_arch(const json_t *saved, clp_buf *arch);

#endif
