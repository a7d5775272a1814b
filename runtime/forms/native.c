/* The form "native": a binary that a driver made. Another driver may crash on such a binary, so the
 * table here tells whose it is, and that becomes the image's need "driver:NAME". */
#include "format/binary_kind.h"
#include "opencl/device_info.h"

#define DRIVER_NEED "driver:"

extern const clp_binary_kind CLP_POCL_BINARY, CLP_AMD_BINARY, CLP_INTEL_BINARY;

/* The first row that matches counts, so the row that takes any ELF file is last. */
static const clp_binary_kind *const KINDS[] = {
    &CLP_POCL_BINARY,
    &CLP_AMD_BINARY,
    &CLP_INTEL_BINARY,
};

/* NULL for bytes of no known kind. */
static const clp_binary_kind *kind_of(clp_span data)
{
    for (size_t i = 0; i < CLP_COUNT(KINDS); i++)
        if (KINDS[i]->has_signature(data))
            return KINDS[i];
    return NULL;
}

static bool has_signature(clp_span data)
{
    return kind_of(data) != NULL;
}

static bool read_needs(clp_span data, clp_list *needs, clp_buf *error)
{
    const clp_binary_kind *kind = kind_of(data);
    if (!kind)
        return clp_fail(error, CLP_DAMAGED_BINARY);
    clp_list_addf(needs, DRIVER_NEED "%s", kind->driver);
    if (kind->is_gpu_code && kind->is_gpu_code(data))
        clp_list_add(needs, "gpu");
    return kind->check(data, error);
}

static bool has_driver(const clp_device *device, const char *name, clp_buf *reason)
{
    if (!clp_equal(name, device->driver->name))
        return clp_fail(reason, "it is a binary of another driver (%s)", name);
    return true;
}

/* A bundle may hold a binary of no known kind, since it records the device that made the binary. */
static bool is_read_by(const clp_device *device, clp_span data, clp_buf *reason)
{
    const clp_binary_kind *kind = kind_of(data);
    if (!kind || !kind->is_read_by)
        return true;
    return kind->is_read_by(device, data, reason);
}

const clp_form_row CLP_NATIVE_FORM = {
    .name = "native",
    .title = "device binary",
    .ending = ".bin",
    .rank = 10,
    .is_device_code = true,
    .is_drivers_build = true,
    .needs_tool = true,
    .has_signature = has_signature,
    .read_needs = read_needs,
    .need = DRIVER_NEED,
    .meets_need = has_driver,
    .is_read_by = is_read_by,
};
