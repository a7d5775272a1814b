/* Drivers' own binaries: whose they are, and whether they are whole. */
#include "device/device.h"
#include "format/sniff.h"
#include "vendors/intel/binary.h"

#include <string.h>

enum { ELF_HEADER_SIZE = 64, ELF_MACHINE_AT = 18, ELF_MACHINE_AMDGPU = 224, ELF_NO_BITS = 8 };

static const char DAMAGED[] = "the device binary is damaged or cut short";

static bool holds(clp_span data, uint64_t offset, uint64_t size)
{
    return offset <= data.size && size <= data.size - offset;
}

static bool elf_is_whole(clp_span data)
{
    if (data.size < ELF_HEADER_SIZE)
        return false;
    if (data.data[4] != 2)
        return true; /* only 64-bit files are looked into */
    uint64_t table = clp_get_le(data.data + 40, 8), entry = clp_get_le(data.data + 58, 2);
    uint64_t count = clp_get_le(data.data + 60, 2);
    uint64_t segments = clp_get_le(data.data + 54, 2) * clp_get_le(data.data + 56, 2);
    if (!holds(data, table, entry * count) || (count && entry < 64) ||
        !holds(data, clp_get_le(data.data + 32, 8), segments))
        return false;
    for (const char *at = data.data + table; count--; at += entry)
        if (clp_get_le(at + 4, 4) != ELF_NO_BITS &&
            !holds(data, clp_get_le(at + 24, 8), clp_get_le(at + 32, 8)))
            return false;
    return true;
}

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
        if (!holds(data, at, 8) || !holds(data, at + 8, clp_get_le(data.data + at, 8)))
            return false;
        at += 8 + clp_get_le(data.data + at, 8);
    }
    for (uint64_t left = clp_get_le(data.data + KERNELS_AT, 4); left--;) {
        uint64_t size = holds(data, at, 8) ? clp_get_le(data.data + at, 8) : 0;
        if (!size || !holds(data, at, size))
            return false;
        at += size;
    }
    return at <= data.size;
}

unsigned clp_elf_machine(clp_span data)
{
    bool is_elf = clp_span_starts(data, "\177ELF") && holds(data, ELF_MACHINE_AT, 2);
    return is_elf ? (unsigned)clp_get_le(data.data + ELF_MACHINE_AT, 2) : 0;
}

bool clp_elf_check(clp_span data, clp_buf *error)
{
    return elf_is_whole(data) || clp_fail(error, DAMAGED);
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
        return pocl_is_whole(data) || clp_fail(error, DAMAGED);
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
