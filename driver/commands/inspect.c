/* `clpipe inspect`. A bundle describes itself; clpipe-cc reads the kernels of anything else. */
#include "commands/commands.h"
#include "common/compiler.h"
#include "common/guard.h"
#include "devices/json.h"
#include "format/signature.h"
#include "forms/sniff.h"
#include "os/os.h"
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

static json_t *kernel_json(const clp_kernel *kernel)
{
    json_t *arguments = json_array();
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const clp_argument *a = &kernel->arguments[i];
        json_array_append_new(
            arguments,
            json_pack("{so so so so so so}", "name", json_text(a->name), "type", type_json(a->type),
                      "base_type", type_json(a->base_type), "address_space", json_text(a->space),
                      "access", json_text(a->access), "qualifiers", json_words(a->qualifiers)));
    }
    return json_pack("{so so so}", "name", json_text(kernel->name), "required_group_size",
                     json_text(kernel->group_size), "arguments", arguments);
}

static json_t *image_json(const clp_image *image, const clp_signatures *signatures)
{
    json_t *kernels = json_array();
    for (size_t i = 0; i < signatures->count; i++)
        json_array_append_new(kernels, kernel_json(&signatures->kernels[i]));
    return json_pack("{ss sI so so so so so so so so}", "form", CLP_FORMS[image->form]->name,
                     "size", (json_int_t)image->data.size, "options", json_text(image->options),
                     "flags", json_text(image->flags), "needs", json_words(image->needs), "target",
                     json_text(image->target), "producer", json_text(image->producer), "late",
                     json_pieces(image->late, "\n"), "tested", json_pieces(image->tested, "\n"),
                     "kernels", kernels);
}

static void describe_lines(const char *title, const char *text, clp_buf *out)
{
    clp_list lines = {0};
    clp_list_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.count; i++)
        clp_buf_printf(out, "  %-9s %s\n", title, lines.items[i]);
    clp_list_free(&lines);
}

static void describe(const clp_image *image, size_t index, const clp_signatures *signatures,
                     clp_buf *out)
{
    const char *const rows[][2] = {{"options", image->options},
                                   {"flags", image->flags},
                                   {"needs", image->needs},
                                   {"target", image->target},
                                   {"producer", image->producer}};
    clp_buf_printf(out, "image %zu: %s, %zu bytes\n", index, CLP_FORMS[image->form]->title,
                   image->data.size);
    for (size_t i = 0; i < CLP_COUNT(rows); i++)
        if (*rows[i][1])
            clp_buf_printf(out, "  %-9s %s\n", rows[i][0], rows[i][1]);
    describe_lines("late", image->late, out);
    describe_lines("tested", image->tested, out);
    for (size_t i = 0; i < signatures->count; i++) {
        const clp_kernel *kernel = &signatures->kernels[i];
        clp_buf_printf(out, "  %-9s ", "kernel");
        clp_format_kernel(kernel, out);
        clp_buf_printf(out, "%s%s\n", *kernel->group_size ? " in groups of " : "",
                       kernel->group_size);
    }
}

static exit_status show(const inspect_options *o, const clp_bundle *bundle)
{
    clp_buf out = {0};
    json_t *images = json_array();
    for (size_t i = 0; i < bundle->count; i++) {
        clp_signatures signatures;
        clp_signatures_read(bundle->images[i].kernels, &signatures);
        if (o->json)
            json_array_append_new(images, image_json(&bundle->images[i], &signatures));
        else
            describe(&bundle->images[i], i, &signatures, &out);
        clp_signatures_free(&signatures);
    }
    if (!o->json && bundle->count == 1 && bundle->images->form == CLP_SPIRV &&
        !*bundle->images->producer)
        clp_buf_puts(&out, "SPIR-V has no signs, typedefs or const, so these types may lack them; "
                           "a bundle keeps them.\n");
    if (o->json)
        json_finish(json_pack("{sO}", "images", images), &out);
    json_decref(images);
    return print_and_free(&out);
}

/* Source of several translation units gives a file for each. */
static exit_status extract(const char *folder, const char *input, const clp_bundle *bundle)
{
    int error = clp_os_make_folders(folder, false);
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot make the folder %s: %s", folder, strerror(error));
    clp_span stem = clp_path_stem(input);
    for (size_t i = 0; i < bundle->count; i++) {
        const clp_image *image = &bundle->images[i];
        for (size_t at = 0, size, unit = 0; !unit || at < image->data.size;
             at += size + 1, unit++) {
            clp_buf path = {0};
            size = image->form == CLP_SOURCE ? strnlen(image->data.data + at, image->data.size - at)
                                             : image->data.size;
            clp_buf_printf(&path, "%s/%.*s.%zu", folder, (int)stem.size, stem.data, i);
            if (size < image->data.size)
                clp_buf_printf(&path, "-%zu", unit);
            clp_buf_puts(&path, CLP_FORMS[image->form]->ending);
            guard_plan(path.data);
            hold_output(path.data, (clp_span){image->data.data + at, size});
            clp_buf_free(&path);
        }
    }
    return write_held_outputs();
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
    if (!status && !clp_is_bundle(clp_buf_span(&data)) &&
        !CLP_FORMS[clp_sniff_form(clp_buf_span(&data))]->is_device_code &&
        clp_compiler_is_installed()) {
        clp_buf_truncate(&data, 0);
        status = compiler_describe(path, &data);
    }
    if (!status && !clp_bundle_read(clp_buf_span(&data), &bundle, &error))
        status = fail(STATUS_BAD_INPUT, "%s: %s", path, error.data);
    if (!status && o.extract)
        status = extract(o.extract, path, &bundle);
    if (!status)
        status = show(&o, &bundle);
    clp_bundle_free(&bundle);
    clp_buf_free(&data);
    clp_buf_free(&error);
    return status;
}
