/* Records programs for a later compile, and serves the bundles made of them. A program's name
 * comes from its text, its headers and its options, and from nothing of the machine. */
#include "base/hash.h"
#include "cache/key.h"
#include "compile/ask.h"
#include "layer/layer.h"
#include "source/build_options.h"

#include <errno.h>
#include <string.h>

void layer_name(layer_job *job)
{
    const layer_program *p = job->program;
    const clp_list *objects = &p->build.object_names;
    if (!layer_settings_get()->names_programs || job->why_not_flat.size ||
        (p->is_linked && !objects->count))
        return;
    clp_buf text = {0};
    if (!p->is_linked)
        clp_key_add(&text, job->headers ? "object" : "program", clp_buf_span(&job->flat));
    for (size_t i = 0; p->is_linked && i < objects->count; i++)
        clp_key_add(&text, "input", clp_span_of(objects->items[i]));
    clp_key_add_options(&text, &job->load.options);
    if (!text.failed)
        clp_buf_puts(&job->name, clp_digest_of(clp_buf_span(&text)).hex);
    clp_buf_free(&text);
}

static const char *why_unnamed(const layer_job *job)
{
    if (job->why_not_flat.size)
        return job->why_not_flat.data;
    return job->program->is_linked ? "an input of the link is a binary, or cannot be captured"
                                   : "out of memory";
}

/* What tells the device's profile from another's. */
static clp_digest profile_digest(const clp_device *device)
{
    clp_list words = {0};
    clp_buf text = {0};
    clp_device_compiler_args(device, &words);
    clp_join_words(&words, &text);
    clp_buf_putc(&text, '\n');
    clp_digest digest = clp_digest_of(clp_buf_span(&text));
    clp_list_free(&words);
    clp_buf_free(&text);
    return digest;
}

static int record(const clp_buf *stem, const char *ending, const clp_buf *text)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s%s", clp_buf_str(stem), ending);
    int error = stem->failed || path.failed || text->failed
                    ? ENOMEM
                    : clp_os_write(path.data, clp_buf_span(text), CLP_WRITE_PRIVATE);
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

/* NAME.profile is the first device's. NAME.DEVICE.profile gather over contexts and runs. A capture
 * is compiled with no driver at hand, so it holds the driver's macros too. */
static int record_devices(const layer_job *job, const clp_buf *stem, bool has_macros)
{
    int error = 0;
    for (size_t i = 0; !error && i < job->load.device_count; i++) {
        const clp_device *device = &job->load.devices[i];
        clp_list words = {0};
        clp_buf ending = {0};
        clp_device_compiler_args(device, &words);
        if (has_macros)
            clp_ask_for_source(job->program->context, device, &job->load.options,
                               clp_buf_span(&job->flat), &words);
        clp_buf_printf(&ending, ".%s.profile", profile_digest(device).hex);
        error = words.failed || ending.failed ? ENOMEM : record_words(stem, ending.data, &words);
        if (!error && !i)
            error = record_words(stem, ".profile", &words);
        clp_list_free(&words);
        clp_buf_free(&ending);
    }
    return error;
}

bool layer_capture(layer_job *job, const char *folder)
{
    const layer_program *p = job->program;
    if (!job->name.size || job->shows_paths) {
        layer_warn("a program cannot be captured: %s",
                   job->name.size ? "it has headers and uses __FILE__" : why_unnamed(job));
        return false;
    }
    clp_list options = {0};
    for (size_t i = 0; i < job->load.options.count; i++)
        if (clp_option_find(job->load.options.items[i])->role != CLP_NAMES_FOLDER)
            clp_list_add(&options, job->load.options.items[i]);
    clp_buf stem = {0};
    clp_buf_printf(&stem, "%s/%s", folder, job->name.data);
    /* The options go last, since their file is what marks a program as captured. */
    int error = layer_job_is_whole(job) ? clp_os_make_folders(folder, true) : ENOMEM;
    if (!error)
        error = p->is_linked ? record_words(&stem, ".link", &p->build.object_names)
                             : record(&stem, ".cl", &job->flat);
    if (!error)
        error = record_devices(job, &stem, folder == layer_settings_get()->capture);
    if (!error)
        error = record_words(&stem, job->headers ? ".object" : ".options", &options);
    if (error)
        layer_warn("cannot capture a program in %s: %s", folder, strerror(error));
    else if (!job->headers && folder == layer_settings_get()->capture)
        layer_count("capture", 0);
    clp_list_free(&options);
    clp_buf_free(&stem);
    return !error;
}

static bool has_name(layer_job *job)
{
    return job->name.size ||
           clp_fail(&job->problem, "no bundle can stand for it: %s\n", why_unnamed(job));
}

bool layer_has_captured_object(layer_job *job)
{
    if (!has_name(job))
        return false;
    clp_buf path = {0};
    clp_buf_printf(&path, "%s/%s.compiled", layer_settings_get()->bundles, job->name.data);
    int error = clp_os_info(clp_buf_str(&path), &(clp_file_info){0});
    if (error)
        clp_fail(&job->problem, "there is no bundle with the object %s: %s\n", clp_buf_str(&path),
                 strerror(error));
    clp_buf_free(&path);
    return !error;
}

/* A program that was captured on several devices has a bundle for each, and one for them all. */
static void find_bundle(const layer_job *job, clp_buf *path)
{
    const char *folder = layer_settings_get()->bundles;
    clp_digest first = {0};
    bool are_alike = true;
    for (size_t i = 0; i < job->load.device_count; i++) {
        clp_digest digest = profile_digest(&job->load.devices[i]);
        first = i ? first : digest;
        are_alike &= clp_equal(first.hex, digest.hex);
    }
    clp_buf_printf(path, "%s/%s.%s.clb", folder, job->name.data, first.hex);
    if (are_alike && !clp_os_info(clp_buf_str(path), &(clp_file_info){0}))
        return;
    clp_buf_truncate(path, 0);
    clp_buf_printf(path, "%s/%s.clb", folder, job->name.data);
}

/* Whether it has portable code of several devices, and no record of the macros that each one had.
 */
static bool mixes_devices(clp_span bytes)
{
    clp_bundle bundle = {0};
    clp_buf ignored = {0}; /* the load says what is wrong */
    clp_form_set seen = 0;
    bool is_mixed = false;
    clp_bundle_read(bytes, &bundle, &ignored);
    for (size_t i = 0; i < bundle.count; i++) {
        const clp_image *image = &bundle.images[i];
        if (*image->names || CLP_FORMS[image->form]->is_device_code)
            continue;
        is_mixed |= (seen & CLP_FORM_BIT(image->form)) != 0;
        seen |= CLP_FORM_BIT(image->form);
    }
    clp_bundle_free(&bundle);
    clp_buf_free(&ignored);
    return is_mixed;
}

bool layer_serve_captured(layer_job *job)
{
    if (!has_name(job))
        return false;
    clp_buf path = {0}, bytes = {0};
    find_bundle(job, &path);
    int error = clp_os_read(clp_buf_str(&path), CLP_MAX_FILE_SIZE, &bytes);
    bool is_served = false;
    if (!clp_is_bundle(clp_buf_span(&bytes)))
        clp_fail(&job->problem, "there is no bundle %s: %s\n", clp_buf_str(&path),
                 error ? strerror(error) : "it is another kind of file");
    else if (mixes_devices(clp_buf_span(&bytes)))
        clp_fail(&job->problem, "%s does not tell which device's code is which; capture again\n",
                 clp_buf_str(&path));
    else
        is_served = layer_serve_bundle(job, clp_buf_span(&bytes));
    if (is_served)
        layer_count("bundle", 0);
    clp_buf_free(&path);
    clp_buf_free(&bytes);
    return is_served;
}
