/* Records programs for a later compile, and serves the bundles made of them. A program's name
 * comes from its text, its headers and its options, and from nothing of the machine. */
#include "base/hash.h"
#include "cache/key.h"
#include "layer/layer.h"
#include "source/build_options.h"

#include <errno.h>
#include <string.h>

/* Appends the folder and the program's name, with no ending. */
static void put_stem(const layer_job *job, const char *folder, clp_buf *path)
{
    clp_buf text = {0};
    clp_key_add(&text, "program", clp_buf_span(&job->flat));
    clp_key_add_options(&text, &job->load.options);
    clp_buf_printf(path, "%s/%s", folder, clp_digest_of(clp_buf_span(&text)).hex);
    path->failed |= text.failed;
    clp_buf_free(&text);
}

static int record(const clp_buf *stem, const char *ending, const clp_buf *text)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s%s", clp_buf_str(stem), ending);
    int error = stem->failed || path.failed || text->failed
                    ? ENOMEM
                    : clp_os_write(path.data, clp_buf_span(text), CLP_WRITE_OUTPUT);
    clp_buf_free(&path);
    return error;
}

static int record_words(const clp_buf *stem, const char *ending, const clp_list *words)
{
    clp_buf text = {0};
    clp_join_words(words, &text);
    clp_buf_putc(&text, '\n');
    int error = record(stem, ending, &text);
    clp_buf_free(&text);
    return error;
}

void layer_capture(layer_job *job)
{
    const char *folder = layer_settings_get()->capture;
    if (job->why_not_flat.size || job->shows_paths) {
        layer_warn("a program cannot be captured: %s", job->why_not_flat.size
                                                           ? job->why_not_flat.data
                                                           : "it has headers and uses __FILE__");
        return;
    }
    clp_list options = {0}, target = {0};
    for (size_t i = 0; i < job->load.options.count; i++)
        if (clp_option_find(job->load.options.items[i])->role != CLP_NAMES_FOLDER)
            clp_list_add(&options, job->load.options.items[i]);
    clp_device_compiler_args(&job->load.devices[0], &target);
    clp_buf stem = {0};
    put_stem(job, folder, &stem);
    /* The options go last, since their file is what marks a program as captured. */
    int error = clp_os_make_folders(folder, false);
    if (!error)
        error = record(&stem, ".cl", &job->flat);
    if (!error)
        error = record_words(&stem, ".profile", &target);
    if (!error)
        error = record_words(&stem, ".options", &options);
    if (error)
        layer_warn("cannot capture a program in %s: %s", folder, strerror(error));
    else
        layer_count("capture", 0);
    clp_list_free(&options);
    clp_list_free(&target);
    clp_buf_free(&stem);
}

bool layer_serve_captured(layer_job *job)
{
    if (job->why_not_flat.size)
        return clp_fail(&job->problem, "no bundle can stand for it: %s\n", job->why_not_flat.data);
    clp_buf path = {0}, bytes = {0};
    put_stem(job, layer_settings_get()->bundles, &path);
    clp_buf_puts(&path, ".clb");
    int error = clp_os_read(clp_buf_str(&path), CLP_MAX_FILE_SIZE, &bytes);
    bool is_bundle = clp_is_bundle(clp_buf_span(&bytes));
    if (!is_bundle)
        clp_fail(&job->problem, "there is no bundle %s: %s\n", clp_buf_str(&path),
                 error ? strerror(error) : "it is another kind of file");
    bool is_served = is_bundle && layer_serve_bundle(job, clp_buf_span(&bytes), 0);
    clp_buf_free(&path);
    clp_buf_free(&bytes);
    return is_served;
}
