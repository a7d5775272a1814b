#include "format/elf.h"

#include "format/binary_kind.h"

/* Where the fields lie in the header of a 64-bit file, which is the same up to the machine. */
enum {
    CLASS_AT = 4,
    TYPE_AT = 16,
    MACHINE_AT = 18,
    SEGMENTS_AT = 32,
    SECTIONS_AT = 40,
    SEGMENT_ENTRY_SIZE_AT = 54,
    SEGMENT_COUNT_AT = 56,
    SECTION_ENTRY_SIZE_AT = 58,
    SECTION_COUNT_AT = 60,
    HEADER_SIZE = 64,
};
/* The same for an entry in the table of sections. */
enum { SECTION_TYPE_AT = 4, SECTION_OFFSET_AT = 24, SECTION_SIZE_AT = 32, SECTION_ENTRY_SIZE = 64 };
enum { CLASS_64_BIT = 2, SECTION_WITHOUT_BYTES = 8 };

bool clp_is_elf(clp_span data)
{
    return clp_span_starts(data, "\177ELF");
}

/* A field of 16 bits, or 0 where `data` is no ELF file or is too short. */
static unsigned short_field(clp_span data, size_t offset)
{
    if (!clp_is_elf(data) || !clp_span_holds(data, offset, 2))
        return 0;
    return (unsigned)clp_get_le(data.data + offset, 2);
}

unsigned clp_elf_type(clp_span data)
{
    return short_field(data, TYPE_AT);
}

unsigned clp_elf_machine(clp_span data)
{
    return short_field(data, MACHINE_AT);
}

static bool holds_segment_table(clp_span elf)
{
    uint64_t entry_size = clp_get_le(elf.data + SEGMENT_ENTRY_SIZE_AT, 2);
    uint64_t count = clp_get_le(elf.data + SEGMENT_COUNT_AT, 2);
    return clp_span_holds(elf, clp_get_le(elf.data + SEGMENTS_AT, 8), entry_size * count);
}

static bool holds_sections(clp_span elf)
{
    uint64_t table = clp_get_le(elf.data + SECTIONS_AT, 8);
    uint64_t entry_size = clp_get_le(elf.data + SECTION_ENTRY_SIZE_AT, 2);
    uint64_t count = clp_get_le(elf.data + SECTION_COUNT_AT, 2);
    if (!clp_span_holds(elf, table, entry_size * count))
        return false;
    if (count && entry_size < SECTION_ENTRY_SIZE)
        return false;
    for (uint64_t i = 0; i < count; i++) {
        const char *entry = elf.data + table + i * entry_size;
        if (clp_get_le(entry + SECTION_TYPE_AT, 4) == SECTION_WITHOUT_BYTES)
            continue;
        uint64_t offset = clp_get_le(entry + SECTION_OFFSET_AT, 8);
        if (!clp_span_holds(elf, offset, clp_get_le(entry + SECTION_SIZE_AT, 8)))
            return false;
    }
    return true;
}

static bool is_whole(clp_span elf)
{
    if (elf.size < HEADER_SIZE)
        return false;
    if (elf.data[CLASS_AT] != CLASS_64_BIT)
        return true; /* only 64-bit files are looked into */
    return holds_segment_table(elf) && holds_sections(elf);
}

bool clp_elf_check(clp_span data, clp_buf *error)
{
    if (!is_whole(data))
        return clp_fail(error, CLP_DAMAGED_BINARY);
    return true;
}
