/* Drivers' own binaries: whose they are, and whether they are whole. */
#include "format/elf.h"
#include "forms/sniff.h"
#include "opencl/device_info.h"
#include "vendors/intel/binary.h"

#include <string.h>

enum { ELF_MACHINE_AMDGPU = 224 };

/* After its header come files and then kernels, each starting with its size. Versions 9 and 11 are
 * those of PoCL 3.1 and 7.1. */
static bool pocl_is_whole(clp_span data)
{
    enum { VERSION_AT = 16, KERNELS_AT = 20, FILES_AT = 32, HEADER_SIZE = 77 };
    if (data.size < HEADER_SIZE)
        return false;
    uint64_t version = clp_get_le(data.data + VERSION_AT, 4), at = HEADER_SIZE;
    if (version != 9 && version != 11)
        return true;
    at += version == 11 ? 8 : 0;
    for (uint64_t left = clp_get_le(data.data + FILES_AT, 4); left--;) {
        if (!clp_span_holds(data, at, 8) ||
            !clp_span_holds(data, at + 8, clp_get_le(data.data + at, 8)))
            return false;
        at += 8 + clp_get_le(data.data + at, 8);
    }
    for (uint64_t left = clp_get_le(data.data + KERNELS_AT, 4); left--;) {
        uint64_t size = clp_span_holds(data, at, 8) ? clp_get_le(data.data + at, 8) : 0;
        if (!size || !clp_span_holds(data, at, size))
            return false;
        at += size;
    }
    return at <= data.size;
}

static bool has_signature(clp_span data)
{
    return clp_span_starts(data, "\177ELF") ||
           (data.size >= 8 && memcmp(data.data, "poclbin", 8) == 0);
}

static bool read_needs(clp_span data, clp_list *needs, clp_buf *error)
{
    if (clp_span_starts(data, "poclbin")) {
        clp_list_add(needs, "driver:pocl");
        return pocl_is_whole(data) || clp_fail(error, CLP_DAMAGED_BINARY);
    }
    clp_list_add(needs,
                 clp_elf_machine(data) == ELF_MACHINE_AMDGPU ? "driver:amd" : "driver:intel");
    if (clp_intel_is_gpu_code(data))
        clp_list_add(needs, "gpu");
    return clp_elf_check(data, error);
}

static bool has_driver(const clp_device *device, const char *name, clp_buf *reason)
{
    return clp_equal(name, device->driver->name) ||
           clp_fail(reason, "it is a binary of another driver (%s)", name);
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
    .need = "driver:",
    .meets_need = has_driver,
    .is_read_by = clp_intel_reads_format,
};
