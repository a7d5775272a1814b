/* A kind of binary that a driver gives for a program, and takes back. All such binaries are the one
 * form CLP_NATIVE, but each driver has a container of its own. A vendor's folder defines the row
 * for its container, and forms/native.c has the table. */
#ifndef CLP_BINARY_KIND_H
#define CLP_BINARY_KIND_H

#include "format/form_row.h"

#define CLP_DAMAGED_BINARY "the device binary is damaged or cut short"

typedef struct {
    const char *driver; /* the `name` in the row of the only driver that loads this kind */
    bool (*has_signature)(clp_span binary);
    /* Whether the binary holds all that its headers promise. Appends a message if it does not. */
    bool (*check)(clp_span binary, clp_buf *error);
    /* Optional, for a driver of both CPUs and GPUs. Whether the binary is for a GPU. */
    bool (*is_gpu_code)(clp_span binary);
    /* Optional. False, with the reason, where this version of the driver refuses the binary. */
    bool (*is_read_by)(const clp_device *device, clp_span binary, clp_buf *reason);
} clp_binary_kind;

#endif
