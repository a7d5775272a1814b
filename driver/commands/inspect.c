/* `clpipe inspect`: shows a file's images, with their kernels and what they need of a device, as
 * text or as JSON. With --extract, it also writes each image to a file. With a device, it shows
 * the loader's choice instead.
 *
 * Every file is read as a bundle. A real bundle describes itself. For any other file that is not
 * a GPU's own code, clpipe-cc is asked to wrap it in a bundle that does. */
#include "commands/commands.h"
#include "commands/inspect_choice.h"
#include "commands/inspect_images.h"
#include "common/clashes.h"
#include "common/compiler.h"
#include "common/whole_files.h"
#include "forms/sniff.h"
#include "os/paths.h"

#include <string.h>

/* Holds the image as the file STEM.ENDING. A source image may be several translation units with a
 * NUL between them, and each is then a file: STEM-0.cl, STEM-1.cl and so on. */
static void hold_image(const char *stem, const clp_image *image)
{
    clp_span all = image->data;
    size_t start = 0, number = 0;
    do {
        clp_span part = {all.data + start, all.size - start};
        if (image->form == CLP_SOURCE)
            part.size = strnlen(part.data, part.size);
        clp_buf path = {0};
        clp_buf_puts(&path, stem);
        if (part.size < all.size)
            clp_buf_printf(&path, "-%zu", number);
        clp_buf_puts(&path, CLP_FORMS[image->form]->ending);
        clashes_plan(path.data);
        hold_output(path.data, part);
        clp_buf_free(&path);
        start += part.size + 1;
        number++;
    } while (start < all.size);
}

/* Writes FOLDER/k.0.spv for the first image of k.clb, and so on. */
static exit_status extract(const char *folder, const char *input, const clp_bundle *bundle)
{
    exit_status status = make_output_folder(folder);
    if (status)
        return status;
    clp_span name = clp_path_stem(input);
    for (size_t i = 0; i < bundle->count; i++) {
        clp_buf stem = {0};
        clp_buf_printf(&stem, "%s/%.*s.%zu", folder, (int)name.size, name.data, i);
        hold_image(stem.data, &bundle->images[i]);
        clp_buf_free(&stem);
    }
    return write_held_outputs();
}

static bool compiler_can_describe(clp_span data)
{
    return !clp_is_bundle(data) && !CLP_FORMS[clp_sniff_form(data)]->is_device_code &&
           clp_compiler_is_installed();
}

static bool names_device(const inspect_options *o)
{
    return o->code.target.profile || o->code.target.device;
}

static exit_status check_usage(const command_line *line, const inspect_options *o)
{
    const code_options *code = &o->code;
    if (line->operands.count != 1 || clp_equal(line->operands.items[0], "-"))
        return fail(STATUS_BAD_USAGE, "'clpipe inspect' takes one file");
    if (code->flags.count != code->source.build.count)
        return fail(STATUS_BAD_USAGE, "of a compile's options, 'clpipe inspect' takes only "
                                      "clBuildProgram's, as a load does");
    if (code->flags.count && !names_device(o))
        return fail(STATUS_BAD_USAGE,
                    "which image %s picks depends on the device; name one with --profile=FILE or "
                    "--device=D",
                    code->flags.items[0]);
    return STATUS_DONE;
}

exit_status command_inspect(command_line *line)
{
    inspect_options o;
    exit_status status = inspect_options_of(line, &o);
    if (!status)
        status = check_usage(line, &o);
    if (status)
        return status;
    const char *path = line->operands.items[0];
    clp_buf data = {0}, error = {0};
    clp_bundle bundle = {0};
    status = read_input(path, &data);
    if (!status && names_device(&o) && !clp_is_bundle(clp_buf_span(&data)))
        status =
            fail(STATUS_BAD_INPUT, "%s is no bundle, so it has no images to choose from", path);
    if (!status && compiler_can_describe(clp_buf_span(&data))) {
        clp_buf_truncate(&data, 0);
        status = compiler_describe(path, &data);
    }
    if (!status && !clp_bundle_read(clp_buf_span(&data), &bundle, &error))
        status = fail(STATUS_BAD_INPUT, "%s: %s", path, error.data);
    if (!status && o.extract)
        status = extract(o.extract, path, &bundle);
    if (!status && names_device(&o))
        status = inspect_choice(&o, path, clp_buf_span(&data));
    else if (!status)
        status = inspect_images(&bundle, o.json);
    clp_bundle_free(&bundle);
    clp_buf_free(&data);
    clp_buf_free(&error);
    return status;
}
