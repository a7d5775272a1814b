/* OpenCL lets a driver round a * b + c once or twice, and no query tells which it does. A
 * copy must round as the driver's build does, so a small kernel is run to find out. */
#ifndef TUNE_FUSING_H
#define TUNE_FUSING_H

#include "devices/local_devices.h"

/* Whether the driver's build of source rounds once. False if that cannot be found out. */
bool driver_fuses(const device_session *session);

#endif
