/* Recordings and tuning results. What reads must write and read again. */
#include "format/recording.h"
#include "format/tuned.h"
#include "fuzz.h"

static void try_recording(clp_span data)
{
    clp_recording first = {0}, again = {0};
    clp_buf error = {0}, written = {0};
    if (clp_recording_read(data, &first, &error)) {
        clp_recording_begin(&written);
        for (size_t i = 0; i < first.count; i++)
            clp_recording_add(&written, &first.kernels[i]);
        clp_records_end(&written);
        if (!clp_recording_read(clp_buf_span(&written), &again, &error) ||
            again.count != first.count)
            abort();
    }
    clp_recording_free(&first);
    clp_recording_free(&again);
    clp_buf_free(&error);
    clp_buf_free(&written);
}

static void try_tuned(clp_span data)
{
    clp_tuned first, again = {0};
    clp_buf error = {0}, written = {0};
    if (clp_tuned_read(data, &first, &error)) {
        clp_tuned_write(&first, &written);
        if (!clp_tuned_read(clp_buf_span(&written), &again, &error) || again.count != first.count)
            abort();
        for (size_t i = 0; i < first.count; i++)
            if (again.copies[i].bundle.size != first.copies[i].bundle.size)
                abort();
    }
    clp_tuned_free(&first);
    clp_tuned_free(&again);
    clp_buf_free(&error);
    clp_buf_free(&written);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *copy = sealed_copy(data, size);
    try_recording((clp_span){copy, size});
    try_tuned((clp_span){copy, size});
    free(copy);
    return 0;
}
