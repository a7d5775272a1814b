#include "format/elf.h"

enum { ELF_HEADER_SIZE = 64, ELF_MACHINE_AT = 18, ELF_NO_BITS = 8 };

static bool elf_is_whole(clp_span data)
{
    if (data.size < ELF_HEADER_SIZE)
        return false;
    if (data.data[4] != 2)
        return true; /* only 64-bit files are looked into */
    uint64_t table = clp_get_le(data.data + 40, 8), entry = clp_get_le(data.data + 58, 2);
    uint64_t count = clp_get_le(data.data + 60, 2);
    uint64_t segments = clp_get_le(data.data + 54, 2) * clp_get_le(data.data + 56, 2);
    if (!clp_span_holds(data, table, entry * count) || (count && entry < 64) ||
        !clp_span_holds(data, clp_get_le(data.data + 32, 8), segments))
        return false;
    for (const char *at = data.data + table; count--; at += entry)
        if (clp_get_le(at + 4, 4) != ELF_NO_BITS &&
            !clp_span_holds(data, clp_get_le(at + 24, 8), clp_get_le(at + 32, 8)))
            return false;
    return true;
}

unsigned clp_elf_machine(clp_span data)
{
    bool is_elf = clp_span_starts(data, "\177ELF") && clp_span_holds(data, ELF_MACHINE_AT, 2);
    return is_elf ? (unsigned)clp_get_le(data.data + ELF_MACHINE_AT, 2) : 0;
}

bool clp_elf_check(clp_span data, clp_buf *error)
{
    return elf_is_whole(data) || clp_fail(error, CLP_DAMAGED_BINARY);
}
