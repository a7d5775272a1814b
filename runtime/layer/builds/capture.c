#include "layer/builds/capture.h"

#include "base/hash.h"
#include "cache/key.h"
#include "compile/ask.h"
#include "layer/common/settings.h"
#include "layer/common/summary.h"
#include "layer/common/warning.h"
#include "source/build_options.h"

#include <errno.h>
#include <string.h>

void layer_name(layer_builder *builder)
{
    const layer_program *program = builder->program;
    const clp_list *objects = &program->build.object_names;
    if (!layer_settings_get()->names_programs || builder->why_not_flat.size)
        return;
    if (program->is_linked && !objects->count)
        return;
    clp_buf text = {0};
    if (program->is_linked) {
        for (size_t i = 0; i < objects->count; i++)
            clp_key_add(&text, "input", clp_span_of(objects->items[i]));
    } else {
        clp_key_add(&text, builder->headers ? "object" : "program", clp_buf_span(&builder->flat));
    }
    clp_key_add_options(&text, &builder->load.options);
    if (!text.failed)
        clp_buf_puts(&builder->name, clp_digest_of(clp_buf_span(&text)).hex);
    clp_buf_free(&text);
}

const char *layer_why_unnamed(const layer_builder *builder)
{
    CLP_ASSERT(!builder->name.size);
    if (builder->why_not_flat.size)
        return builder->why_not_flat.data;
    if (builder->program->is_linked)
        return "an input of the link is a binary, or cannot be captured";
    return "out of memory";
}

clp_digest layer_profile_digest(const clp_device *device)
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

/* The functions that write take the path FOLDER/NAME as `stem`, and give 0 or an errno value. */
static int write_text(const clp_buf *stem, const char *ending, const clp_buf *text)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s%s", clp_buf_str(stem), ending);
    int error = ENOMEM;
    if (!stem->failed && !path.failed && !text->failed)
        error = clp_os_write(path.data, clp_buf_span(text), CLP_WRITE_PRIVATE);
    clp_buf_free(&path);
    return error;
}

static int write_words(const clp_buf *stem, const char *ending, const clp_list *words)
{
    clp_buf text = {0};
    clp_join_words(words, &text);
    clp_buf_putc(&text, '\n');
    int error = write_text(stem, ending, &text);
    clp_buf_free(&text);
    return error;
}

/* Each device gets NAME.DEVICE.profile, and those add up over contexts and runs. NAME.profile is
 * that of this build's first device. */
static int write_profiles(const layer_builder *builder, const clp_buf *stem, bool with_macros)
{
    const clp_load *load = &builder->load;
    int error = 0;
    for (size_t i = 0; !error && i < load->device_count; i++) {
        const clp_device *device = &load->devices[i];
        clp_list words = {0};
        clp_buf ending = {0};
        clp_device_compiler_args(device, &words);
        if (with_macros)
            clp_ask_for_source(builder->program->context, device, &load->options,
                               clp_buf_span(&builder->flat), &words);
        clp_buf_printf(&ending, ".%s.profile", layer_profile_digest(device).hex);
        if (words.failed || ending.failed)
            error = ENOMEM;
        else
            error = write_words(stem, ending.data, &words);
        if (!error && i == 0)
            error = write_words(stem, ".profile", &words);
        clp_list_free(&words);
        clp_buf_free(&ending);
    }
    return error;
}

static int write_files(const layer_builder *builder, const char *folder, bool with_macros)
{
    const layer_program *program = builder->program;
    /* The captured text has its headers in place, and needs no option that names their folders. */
    const clp_list *given = &builder->load.options;
    clp_list options = {0};
    for (size_t i = 0; i < given->count; i++)
        if (clp_option_find(given->items[i])->role != CLP_NAMES_FOLDER)
            clp_list_add(&options, given->items[i]);
    clp_buf stem = {0};
    clp_buf_printf(&stem, "%s/%s", folder, builder->name.data);

    int error = layer_builder_is_whole(builder) ? 0 : ENOMEM;
    if (!error)
        error = clp_os_make_folders(folder, true);
    if (!error && program->is_linked)
        error = write_words(&stem, ".link", &program->build.object_names);
    else if (!error)
        error = write_text(&stem, ".cl", &builder->flat);
    if (!error)
        error = write_profiles(builder, &stem, with_macros);
    /* The options go last, since their file is what marks a program as captured. */
    if (!error)
        error = write_words(&stem, builder->headers ? ".object" : ".options", &options);
    clp_list_free(&options);
    clp_buf_free(&stem);
    return error;
}

static bool capture_in(const layer_builder *builder, const char *folder, bool with_macros)
{
    if (!builder->name.size) {
        layer_warn("a program cannot be captured: %s", layer_why_unnamed(builder));
        return false;
    }
    if (builder->shows_paths) {
        layer_warn("a program cannot be captured: it has headers and uses __FILE__");
        return false;
    }
    int error = write_files(builder, folder, with_macros);
    if (error)
        layer_warn("cannot capture a program in %s: %s", folder, strerror(error));
    return !error;
}

/* This capture is compiled with no driver at hand, so it holds the driver's macros too. */
void layer_capture(layer_builder *builder)
{
    bool is_captured = capture_in(builder, layer_settings_get()->capture, true);
    bool is_object = builder->headers != NULL;
    if (is_captured && !is_object)
        layer_count("capture", 0);
}

bool layer_capture_for_recording(layer_builder *builder)
{
    return capture_in(builder, layer_settings_get()->record, false);
}
