/* Source text and its includes. What follows the first byte 1 is the header h.h. */
#include "fuzz.h"
#include "os/os.h"
#include "source/flatten.h"
#include "source/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (memchr(data, '/', size) && memmem(data, size, "..", 2))
        return 0; /* keep it out of the folders above */
    char *copy = sealed_copy(data, size);
    const char *mark = memchr(copy, 1, size);
    size_t own = mark ? (size_t)(mark - copy) : size;
    clp_buf clean = {0}, flat = {0}, reason = {0};
    clp_list options = {0};
    clp_flattening how = {.options = &options};
    if (mark)
        clp_os_write("h.h", (clp_span){mark + 1, size - own - 1}, CLP_WRITE_PRIVATE);
    if (clp_clean_text((clp_span){copy, own}, &clean))
        clp_flatten(&how, "k.cl", clp_buf_span(&clean), &flat, &reason);
    clp_os_remove("h.h");
    clp_buf_free(&clean);
    clp_buf_free(&flat);
    clp_buf_free(&reason);
    free(copy);
    return 0;
}
