#include "layer/builds/scratch.h"

#include "layer/common/settings.h"
#include "os/os.h"
#include "os/paths.h"

#include <errno.h>
#include <string.h>

/* The folder of `clpipe exec` is preferred, since it is removed even if the application is
 * killed. */
static int make_folder(clp_buf *scratch)
{
    const char *parent = layer_settings_get()->temporary;
    int error;
    if (parent && clp_os_info(parent, &(clp_file_info){0}) == 0)
        error = clp_os_unique_folder(parent, "clpipe", scratch);
    else
        error = clp_os_temporary_folder("clpipe", scratch);
    if (error)
        clp_buf_free(scratch);
    return error;
}

/* The name may have folders of its own, which are made too. */
static int write_file(const clp_buf *scratch, const char *name, clp_span data)
{
    clp_buf path = {0}, parent = {0};
    clp_buf_printf(&path, "%s/%s", clp_buf_str(scratch), name);
    clp_span folder = clp_path_folder(clp_buf_str(&path));
    clp_buf_add(&parent, folder.data, folder.size);
    int error = path.failed || parent.failed ? ENOMEM : 0;
    if (!error)
        error = clp_os_make_folders(clp_buf_str(&parent), true);
    if (!error)
        error = clp_os_write(clp_buf_str(&path), data, CLP_WRITE_PRIVATE);
    clp_buf_free(&path);
    clp_buf_free(&parent);
    return error;
}

bool layer_scratch_add(clp_buf *scratch, const char *name, clp_span data, clp_buf *reason)
{
    if (clp_os_is_absolute(name) || strstr(name, "../"))
        return clp_fail(reason, "the header's name %s leaves its folder", name);
    int error = 0;
    if (!scratch->size)
        error = make_folder(scratch);
    if (!error)
        error = write_file(scratch, name, data);
    if (error)
        return clp_fail(reason, "cannot write a temporary file: %s", strerror(error));
    return true;
}

void layer_scratch_hide(const clp_buf *scratch, clp_buf *text)
{
    if (!scratch->size)
        return;
    clp_buf kept = {0};
    clp_span rest = clp_buf_span(text);
    const char *found = clp_span_find(rest, scratch->data);
    while (found) {
        size_t before = (size_t)(found - rest.data);
        size_t past = before + scratch->size;
        clp_buf_add(&kept, rest.data, before);
        rest = (clp_span){rest.data + past, rest.size - past};
        found = clp_span_find(rest, scratch->data);
    }
    clp_buf_add(&kept, rest.data, rest.size);
    kept.failed |= text->failed;
    clp_buf_free(text);
    *text = kept;
}

void layer_scratch_free(clp_buf *scratch)
{
    if (scratch->size)
        clp_os_remove_tree(scratch->data);
    clp_buf_free(scratch);
}
