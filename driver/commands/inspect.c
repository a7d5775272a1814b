/* `clpipe inspect`: shows a file's images, with their kernels and what they need of a device, as
 * text or as JSON. With --extract, it also writes each image to a file.
 *
 * Every file is read as a bundle. A real bundle describes itself. For any other file that is not
 * a GPU's own code, clpipe-cc is asked to wrap it in a bundle that does. */
#include "commands/commands.h"
#include "common/clashes.h"
#include "common/compiler.h"
#include "common/whole_files.h"
#include "devices/json.h"
#include "format/signature.h"
#include "forms/sniff.h"
#include "os/paths.h"

#include <string.h>

static json_t *type_json(const char *type)
{
    clp_buf text = {0};
    clp_format_type(type, &text);
    json_t *value = json_text(clp_buf_str(&text));
    clp_buf_free(&text);
    return value;
}

static json_t *argument_json(const clp_argument *a)
{
    json_t *object = json_object();
    json_object_set_new(object, "name", json_text(a->name));
    json_object_set_new(object, "type", type_json(a->type));
    json_object_set_new(object, "base_type", type_json(a->base_type));
    json_object_set_new(object, "address_space", json_text(a->space));
    json_object_set_new(object, "access", json_text(a->access));
    json_object_set_new(object, "qualifiers", json_words(a->qualifiers));
    return object;
}

static json_t *kernel_json(const clp_kernel *kernel)
{
    json_t *object = json_object(), *arguments = json_array();
    for (size_t i = 0; i < kernel->argument_count; i++)
        json_array_append_new(arguments, argument_json(&kernel->arguments[i]));
    json_object_set_new(object, "name", json_text(kernel->name));
    json_object_set_new(object, "required_group_size", json_text(kernel->group_size));
    json_object_set_new(object, "arguments", arguments);
    return object;
}

static json_t *image_json(const clp_image *image, const clp_signatures *signatures)
{
    json_t *object = json_object(), *kernels = json_array();
    for (size_t i = 0; i < signatures->count; i++)
        json_array_append_new(kernels, kernel_json(&signatures->kernels[i]));
    json_object_set_new(object, "form", json_text(CLP_FORMS[image->form]->name));
    json_object_set_new(object, "size", json_integer((json_int_t)image->data.size));
    json_object_set_new(object, "options", json_text(image->options));
    json_object_set_new(object, "flags", json_text(image->flags));
    json_object_set_new(object, "needs", json_words(image->needs));
    json_object_set_new(object, "target", json_text(image->target));
    json_object_set_new(object, "producer", json_text(image->producer));
    json_object_set_new(object, "late", json_pieces(image->late, "\n"));
    json_object_set_new(object, "unused", json_words(image->unused));
    json_object_set_new(object, "tested", json_pieces(image->tested, "\n"));
    json_object_set_new(object, "kernels", kernels);
    return object;
}

/* An empty record gets no row. */
static void put_row(const char *title, const char *text, clp_buf *out)
{
    if (*text)
        clp_buf_printf(out, "  %-9s %s\n", title, text);
}

static void put_row_for_each_line(const char *title, const char *text, clp_buf *out)
{
    clp_list lines = {0};
    clp_list_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.count; i++)
        put_row(title, lines.items[i], out);
    clp_list_free(&lines);
}

static void describe(const clp_image *image, size_t index, const clp_signatures *signatures,
                     clp_buf *out)
{
    clp_buf_printf(out, "image %zu: %s, %zu bytes\n", index, CLP_FORMS[image->form]->title,
                   image->data.size);
    put_row("options", image->options, out);
    put_row("flags", image->flags, out);
    put_row("needs", image->needs, out);
    put_row("target", image->target, out);
    put_row("producer", image->producer, out);
    put_row_for_each_line("late", image->late, out);
    put_row("unused", image->unused, out);
    put_row_for_each_line("tested", image->tested, out);
    for (size_t i = 0; i < signatures->count; i++) {
        const clp_kernel *kernel = &signatures->kernels[i];
        clp_buf_printf(out, "  %-9s ", "kernel");
        clp_format_kernel(kernel, out);
        if (*kernel->group_size)
            clp_buf_printf(out, " in groups of %s", kernel->group_size);
        clp_buf_putc(out, '\n');
    }
}

/* An image that was only wrapped, and not compiled into a bundle, has no producer. */
static bool was_bare_spirv(const clp_bundle *bundle)
{
    return bundle->count == 1 && bundle->images[0].form == CLP_SPIRV &&
           !*bundle->images[0].producer;
}

static exit_status show(const clp_bundle *bundle, bool wants_json)
{
    clp_buf out = {0};
    json_t *images = json_array();
    for (size_t i = 0; i < bundle->count; i++) {
        clp_signatures signatures;
        clp_signatures_read(bundle->images[i].kernels, &signatures);
        if (wants_json)
            json_array_append_new(images, image_json(&bundle->images[i], &signatures));
        else
            describe(&bundle->images[i], i, &signatures, &out);
        clp_signatures_free(&signatures);
    }
    if (wants_json)
        json_finish(json_pack("{sO}", "images", images), &out);
    else if (was_bare_spirv(bundle))
        clp_buf_puts(&out, "SPIR-V has no signs, typedefs or const, so these types may lack them; "
                           "a bundle keeps them.\n");
    json_decref(images);
    return print_and_free(&out);
}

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

exit_status command_inspect(command_line *line)
{
    inspect_options o = inspect_options_of(line);
    if (line->operands.count != 1 || clp_equal(line->operands.items[0], "-"))
        return fail(STATUS_BAD_USAGE, "'clpipe inspect' takes one file");
    const char *path = line->operands.items[0];
    clp_buf data = {0}, error = {0};
    clp_bundle bundle = {0};
    exit_status status = read_input(path, &data);
    if (!status && compiler_can_describe(clp_buf_span(&data))) {
        clp_buf_truncate(&data, 0);
        status = compiler_describe(path, &data);
    }
    if (!status && !clp_bundle_read(clp_buf_span(&data), &bundle, &error))
        status = fail(STATUS_BAD_INPUT, "%s: %s", path, error.data);
    if (!status && o.extract)
        status = extract(o.extract, path, &bundle);
    if (!status)
        status = show(&bundle, o.json);
    clp_bundle_free(&bundle);
    clp_buf_free(&data);
    clp_buf_free(&error);
    return status;
}
