/* Cache entries. What reads must write and read again as the same. */
#include "format/entry.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *copy = sealed_copy(data, size);
    clp_entry entry, again;
    clp_buf error = {0}, written = {0};
    if (clp_entry_read((clp_span){copy, size}, &entry, &error)) {
        clp_entry_write(&entry, &written);
        if (!clp_entry_read(clp_buf_span(&written), &again, &error) ||
            again.data.size != entry.data.size || strcmp(again.log, entry.log) != 0)
            abort();
    }
    clp_buf_free(&error);
    clp_buf_free(&written);
    free(copy);
    return 0;
}
