#include "commands/inspect_images.h"

#include "base/map.h"
#include "common/whole_files.h"
#include "devices/json.h"
#include "format/signature.h"

/* In a bundle with more images than this, an image shows only where it differs from the first of
 * its form. */
enum { MOST_SHOWN_IN_FULL = 16 };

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
    json_object_set_new(object, "coarsening", json_text(kernel->coarsening));
    json_object_set_new(object, "arguments", arguments);
    return object;
}

static json_t *image_json(const clp_image *image, size_t index, size_t first_with_code)
{
    clp_signatures signatures;
    clp_signatures_read(image->kernels, &signatures);
    json_t *object = json_object(), *kernels = json_array();
    for (size_t i = 0; i < signatures.count; i++)
        json_array_append_new(kernels, kernel_json(&signatures.kernels[i]));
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
    json_object_set_new(object, "for", json_pieces(image->meant_for, "\n"));
    if (first_with_code < index)
        json_object_set_new(object, "same_code_as", json_integer((json_int_t)first_with_code));
    json_object_set_new(object, "kernels", kernels);
    clp_signatures_free(&signatures);
    return object;
}

/* A row for each line of the text, unless that is the same as `usual`. */
static void put_rows(const char *title, const char *text, const char *usual, clp_buf *out)
{
    if (clp_equal(text, usual))
        return;
    clp_list lines = {0};
    clp_list_split(&lines, *text ? text : "none", "\n");
    for (size_t i = 0; i < lines.count; i++)
        clp_buf_printf(out, "  %-9s %s\n", title, lines.items[i]);
    clp_list_free(&lines);
}

/* Appends a line for each kernel. */
static void format_kernels(const clp_image *image, clp_buf *out)
{
    clp_signatures signatures;
    clp_signatures_read(image->kernels, &signatures);
    for (size_t i = 0; i < signatures.count; i++) {
        const clp_kernel *kernel = &signatures.kernels[i];
        clp_format_kernel(kernel, out);
        if (*kernel->group_size)
            clp_buf_printf(out, " in groups of %s", kernel->group_size);
        if (*kernel->coarsening)
            clp_buf_printf(out, ", coarsened by %s", kernel->coarsening);
        clp_buf_putc(out, '\n');
    }
    clp_signatures_free(&signatures);
}

static void put_records(const clp_image *image, const clp_image *usual, clp_buf *out)
{
    put_rows("options", image->options, usual->options, out);
    put_rows("for", image->meant_for, usual->meant_for, out);
    put_rows("flags", image->flags, usual->flags, out);
    put_rows("needs", image->needs, usual->needs, out);
    put_rows("target", image->target, usual->target, out);
    put_rows("producer", image->producer, usual->producer, out);
    put_rows("late", image->late, usual->late, out);
    put_rows("unused", image->unused, usual->unused, out);
    put_rows("tested", image->tested, usual->tested, out);
    if (clp_equal(image->kernels, usual->kernels))
        return;
    clp_buf kernels = {0}, usual_kernels = {0};
    format_kernels(image, &kernels);
    format_kernels(usual, &usual_kernels);
    put_rows("kernel", clp_buf_str(&kernels), clp_buf_str(&usual_kernels), out);
    clp_buf_free(&kernels);
    clp_buf_free(&usual_kernels);
}

/* `model` is the index of the image with which it is compared, or else its own. */
static void describe(const clp_bundle *bundle, size_t index, size_t model, clp_buf *out)
{
    const clp_image *image = &bundle->images[index];
    clp_buf_printf(out, "image %zu: %s, %zu bytes", index, CLP_FORMS[image->form]->title,
                   image->data.size);
    if (model < index)
        clp_buf_printf(out, ", as image %zu but for", model);
    clp_buf_putc(out, '\n');
    clp_bundle blank = {0};
    clp_bundle_add(&blank, &(clp_image){0}); /* which gives it empty records */
    put_records(image, model < index ? &bundle->images[model] : blank.images, out);
    clp_bundle_free(&blank);
}

void inspect_describe_image(const clp_bundle *bundle, size_t index, clp_buf *out)
{
    describe(bundle, index, index, out);
}

/* The first image with the same code as the one at `index`. A bundle stores such code once, so it
 * has one address. */
static size_t first_with_code(const clp_bundle *bundle, size_t index, clp_map *seen)
{
    size_t first = index;
    if (!clp_map_get(seen, bundle->images[index].data.data, &first))
        clp_map_put(seen, bundle->images[index].data.data, index);
    return first;
}

static size_t model_of(const clp_bundle *bundle, size_t index)
{
    if (bundle->count <= MOST_SHOWN_IN_FULL)
        return index;
    size_t first = 0;
    while (bundle->images[first].form != bundle->images[index].form)
        first++;
    return first;
}

/* An image that was only wrapped, and not compiled into a bundle, has no producer. */
static bool was_bare_spirv(const clp_bundle *bundle)
{
    return bundle->count == 1 && bundle->images[0].form == CLP_SPIRV &&
           !*bundle->images[0].producer;
}

static void write_text(const clp_bundle *bundle, clp_buf *out)
{
    clp_map seen = {0};
    for (size_t i = 0; i < bundle->count; i++) {
        describe(bundle, i, model_of(bundle, i), out);
        size_t first = first_with_code(bundle, i, &seen);
        if (first < i)
            clp_buf_printf(out, "  %-9s the same as that of image %zu\n", "code", first);
    }
    if (bundle->count > MOST_SHOWN_IN_FULL)
        clp_buf_printf(out, "%zu images, of which %zu have code of their own\n", bundle->count,
                       seen.count);
    if (was_bare_spirv(bundle))
        clp_buf_puts(out, "SPIR-V has no signs, typedefs or const, so these types may lack them; "
                          "a bundle keeps them.\n");
    clp_map_free(&seen);
}

static void write_json(const clp_bundle *bundle, clp_buf *out)
{
    clp_map seen = {0};
    json_t *images = json_array();
    for (size_t i = 0; i < bundle->count; i++)
        json_array_append_new(images,
                              image_json(&bundle->images[i], i, first_with_code(bundle, i, &seen)));
    json_finish(json_pack("{so}", "images", images), out);
    clp_map_free(&seen);
}

exit_status inspect_images(const clp_bundle *bundle, bool wants_json)
{
    clp_buf out = {0};
    if (wants_json)
        write_json(bundle, &out);
    else
        write_text(bundle, &out);
    return print_and_free(&out);
}
