/* A job's private folder, for what exists only in memory and must be read as a file. */
#include "layer/layer.h"
#include "os/paths.h"

#include <errno.h>
#include <string.h>

/* `clpipe exec` removes its own folder even when the application is killed. */
static int make_folder(clp_buf *folder)
{
    const char *parent = layer_settings_get()->temporary;
    bool has_parent = parent && !clp_os_info(parent, &(clp_file_info){0});
    int error = has_parent ? clp_os_unique_folder(parent, "clpipe", folder)
                           : clp_os_temporary_folder("clpipe", folder);
    if (error)
        clp_buf_free(folder);
    return error;
}

bool layer_add_file(layer_job *job, const char *name, clp_span data, clp_buf *reason)
{
    if (clp_os_is_absolute(name) || strstr(name, "../"))
        return clp_fail(reason, "the header's name %s leaves its folder", name);
    int error = job->scratch.size ? 0 : make_folder(&job->scratch);
    clp_buf path = {0}, parent = {0};
    clp_buf_printf(&path, "%s/%s", clp_buf_str(&job->scratch), name);
    clp_span folder = clp_path_folder(clp_buf_str(&path));
    clp_buf_add(&parent, folder.data, folder.size);
    if (path.failed || parent.failed)
        error = ENOMEM;
    if (!error && !(error = clp_os_make_folders(clp_buf_str(&parent), true)))
        error = clp_os_write(clp_buf_str(&path), data, CLP_WRITE_PRIVATE);
    clp_buf_free(&path);
    clp_buf_free(&parent);
    return !error || clp_fail(reason, "cannot write a temporary file: %s", strerror(error));
}

void layer_hide_scratch(const layer_job *job, clp_buf *text)
{
    clp_buf kept = {0};
    clp_span rest = clp_buf_span(text);
    for (const char *at; job->scratch.size && (at = clp_span_find(rest, job->scratch.data));) {
        size_t before = (size_t)(at - rest.data), past = before + job->scratch.size;
        clp_buf_add(&kept, rest.data, before);
        rest = (clp_span){rest.data + past, rest.size - past};
    }
    clp_buf_add(&kept, rest.data, rest.size);
    kept.failed |= text->failed;
    clp_buf_free(text);
    *text = kept;
}
