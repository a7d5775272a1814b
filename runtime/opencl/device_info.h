/* What a device says of itself. device/device.h fills this in, and the rows of the forms decide
 * from it alone whether the device can take an image. */
#ifndef CLP_DEVICE_INFO_H
#define CLP_DEVICE_INFO_H

#include "base/hash.h"
#include "format/form_row.h"
#include "opencl/driver_row.h"

struct clp_device {
    cl_device_id id;
    cl_platform_id platform;
    clp_buf name, vendor, version, driver_version, platform_name, platform_version;
    clp_buf extensions;  /* with the __opencl_c_* features, space-separated */
    clp_buf il_versions; /* such as "SPIR-V_1.0 SPIR-V_1.1" */
    clp_buf identity;    /* all that tells its binaries from those of another device or driver */
    clp_buf arch;        /* its name for --arch, or empty */
    /* The digest of its identity and its extensions. Devices with one dialect get the same macros
     * from their driver. */
    clp_digest dialect;
    const clp_driver *driver;
    unsigned opencl;      /* 120, 300, ... */
    unsigned llvm;        /* the newest LLVM whose bitcode it reads, or 0 when it does not say */
    int spirv;            /* the highest minor version of SPIR-V 1.x that it lists, or -1 */
    unsigned vector_bits; /* of its registers */
    cl_uint address_bits;
    cl_bool has_images;
    bool is_gpu, is_little_endian, is_embedded;
};

#endif
