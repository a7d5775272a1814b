#include "common/whole_files.h"

#include "common/clashes.h"
#include "os/os.h"
#include "os/signals.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

exit_status read_input(const char *path, clp_buf *out)
{
    clashes_note_read(path);
    int error;
    if (clp_equal(path, "-"))
        error = clp_os_read_input(CLP_MAX_FILE_SIZE, out);
    else
        error = clp_os_read(path, CLP_MAX_FILE_SIZE, out);
    if (error == EFBIG)
        return fail(STATUS_BAD_INPUT, "cannot read %s: inputs are limited to 1 GiB", path);
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(error));
    return STATUS_DONE;
}

exit_status check_outputs_are_safe(void)
{
    if (clashes_first())
        return fail(STATUS_BAD_USAGE, "%s", clashes_first());
    return STATUS_DONE;
}

exit_status make_output_folder(const char *path)
{
    int error = clp_os_make_folders(path, false);
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot make the folder %s: %s", path, strerror(error));
    return STATUS_DONE;
}

/* A plain file is written under a temporary name and then renamed, and an interrupt waits until the
 * temporary file is gone. A pipe or a device is written directly, and may block for ever, so there
 * an interrupt must get through. */
static int write_file(const char *path, clp_span data, clp_write_mode mode)
{
    clp_file_info info;
    if (clp_os_info(path, &info) == 0 && !info.is_file)
        return clp_os_write(path, data, mode);
    clp_os_hold_interrupts();
    int error = clp_os_write(path, data, mode);
    clp_os_release_interrupts();
    return error;
}

static exit_status write_in_mode(const char *path, clp_span data, clp_write_mode mode)
{
    exit_status status = check_outputs_are_safe();
    if (status)
        return status;
    int error;
    if (clp_equal(path, "-")) {
        error = clp_os_write_stream(CLP_STANDARD_OUTPUT, data);
        path = "standard output";
    } else {
        error = write_file(path, data, mode);
    }
    if (!error)
        return STATUS_DONE;
    const char *advice = error == EFBIG ? "; see the file size limit, ulimit -f" : "";
    return fail(STATUS_BAD_INPUT, "cannot write %s: %s%s", path, strerror(error), advice);
}

exit_status write_output(const char *path, clp_span data)
{
    return write_in_mode(path, data, CLP_WRITE_OUTPUT);
}

exit_status write_private_output(const char *path, clp_span data)
{
    return write_in_mode(path, data, CLP_WRITE_PRIVATE);
}

static struct {
    clp_list paths;
    clp_buf *contents; /* for each of `paths` */
    size_t capacity;
} held;

void hold_output(const char *path, clp_span data)
{
    clp_reserve(&held.contents, &held.capacity, held.paths.count + 1, sizeof *held.contents);
    clp_buf_add(&held.contents[held.paths.count], data.data, data.size);
    clp_list_add(&held.paths, path);
}

exit_status write_held_outputs(void)
{
    exit_status status = STATUS_DONE;
    for (size_t i = 0; i < held.paths.count; i++) {
        if (!status)
            status = write_output(held.paths.items[i], clp_buf_span(&held.contents[i]));
        clp_buf_free(&held.contents[i]);
    }
    clp_list_free(&held.paths);
    return status;
}

exit_status print_and_free(clp_buf *text)
{
    exit_status status = write_output("-", clp_buf_span(text));
    clp_buf_free(text);
    return status;
}
