/* Holds a launch's arguments against the kernel's signature. */
#include "launch/arguments.h"
#include "launch/objects.h"

#include <stdlib.h>
#include <string.h>

/* SPIR-V does not record whether an integer is signed. */
static bool is_same_scalar(const clp_scalar_type *a, const clp_scalar_type *b)
{
    return a->size == b->size && (a->kind == 'f') == (b->kind == 'f');
}

static bool cannot_be_made(const clp_argument *declared)
{
    return clp_has_word(declared->qualifiers, "pipe") || clp_equal(declared->base_type, "queue_t");
}

/* What the argument should have been, or NULL when it is of the right kind. */
static const char *other_kind(const clp_shape *given, const clp_argument *declared)
{
    if (cannot_be_made(declared))
        return "a pipe or a queue, which 'clpipe run' cannot make";
    if (clp_argument_is_image(declared))
        return given->passing == CLP_IMAGE && image_is_kind(given, declared->base_type)
                   ? NULL
                   : "an image of that kind, as in in:image2d:float4:64x64";
    if (clp_equal(declared->base_type, "sampler_t"))
        return given->passing == CLP_SAMPLER ? NULL : "sampler[=WORDS]";
    if (clp_equal(declared->space, "private"))
        return given->passing == CLP_VALUE ? NULL : "TYPE=VALUE";
    if (clp_equal(declared->space, "local"))
        return given->passing == CLP_LOCAL ? NULL : "local:TYPE:COUNT";
    return given->passing == CLP_BUFFER ? NULL : "a buffer: in, out or inout:TYPE:COUNT";
}

static const char *mismatch(const clp_launch_argument *given, const clp_argument *declared)
{
    const char *kind = other_kind(&given->shape, declared);
    bool is_value = given->shape.passing == CLP_VALUE;
    clp_value_type type;
    if (kind)
        return kind;
    if (given->is_output && clp_equal(declared->access, "read_only"))
        return "in, since the kernel can only read it";
    if (!clp_argument_number_type(declared, &type) || !given->type.scalar)
        return !is_value || !*declared->size ||
                       strtoull(declared->size, NULL, 10) == given->shape.size
                   ? NULL
                   : "a value of that type's size";
    if (type.lanes == 3 && given->row == 3 && given->type.lanes != 3)
        return "that vector type, which gives each row of 3 the room of 4";
    bool fits = is_same_scalar(type.scalar, given->type.scalar) &&
                (!is_value || type.lanes == given->type.lanes);
    return fits ? NULL : "that type";
}

static exit_status check_count(const clp_launch *launch, const clp_kernel *kernel)
{
    if (launch->count == kernel->argument_count)
        return STATUS_DONE;
    clp_buf text = {0};
    clp_format_kernel(kernel, &text);
    fail(STATUS_BAD_USAGE, "%s takes %zu arguments, and %zu were given", text.data,
         kernel->argument_count, launch->count);
    clp_buf_free(&text);
    return STATUS_BAD_USAGE;
}

exit_status arguments_check(const clp_launch *launch, const clp_kernel *kernel)
{
    clp_buf text = {0};
    exit_status status = check_count(launch, kernel);
    for (size_t i = 0; !status && i < launch->count; i++) {
        const char *wanted = mismatch(&launch->arguments[i], &kernel->arguments[i]);
        if (!wanted)
            continue;
        clp_format_argument(&kernel->arguments[i], &text);
        status =
            fail(STATUS_BAD_USAGE, "argument %zu of %s is '%s', so '%s' does not fit: it needs %s",
                 i + 1, kernel->name, text.data, launch->arguments[i].label.data, wanted);
    }
    clp_buf_free(&text);
    return status;
}

static bool may_write(const clp_kernel *kernel, size_t index)
{
    return !kernel || !kernel->effects || !clp_has_word(kernel->effects, CLP_KNOWN) ||
           clp_kernel_has_effect(kernel, CLP_WRITES, index);
}

/* The recorder takes a sampler behind a typedef for a plain value, which is then a dead handle. */
static bool is_handle_as_value(const clp_shape *recorded, const clp_argument *declared)
{
    return cannot_be_made(declared) ||
           (clp_equal(declared->base_type, "sampler_t") && recorded->passing != CLP_SAMPLER);
}

exit_status arguments_describe(clp_launch *launch, const clp_kernel *kernel)
{
    exit_status status = kernel ? check_count(launch, kernel) : STATUS_DONE;
    for (size_t i = 0; !status && i < launch->count; i++) {
        clp_launch_argument *a = &launch->arguments[i];
        const clp_argument *declared = kernel ? &kernel->arguments[i] : NULL;
        clp_buf_truncate(&a->label, 0);
        if (declared && *declared->name)
            clp_buf_puts(&a->label, declared->name);
        else
            clp_buf_printf(&a->label, "arg%zu", i + 1);
        a->shape.is_written = a->is_output = clp_shape_is_memory(&a->shape) && may_write(kernel, i);
        if (a->shape.passing == CLP_IMAGE)
            a->type = image_element(&a->shape);
        else if (declared)
            clp_argument_number_type(declared, &a->type);
        if (a->is_output && (!a->type.scalar || a->shape.size < clp_value_type_size(a->type)))
            clp_value_type_parse(clp_span_of("uchar"), &a->type);
        if (declared && is_handle_as_value(&a->shape, declared))
            status = fail(STATUS_BAD_INPUT, "the argument '%s' is a %s, which cannot be replayed",
                          a->label.data, declared->type);
    }
    return status;
}
