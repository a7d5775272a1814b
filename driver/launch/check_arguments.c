#include "launch/check_arguments.h"

#include "launch/objects.h"

#include <stdlib.h>
#include <string.h>

/* Signs are not compared, since SPIR-V does not record whether an integer is signed. */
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
    if (clp_argument_is_image(declared)) {
        bool fits = given->passing == CLP_IMAGE && image_is_kind(given, declared->base_type);
        return fits ? NULL : "an image of that kind, as in in:image2d:float4:64x64";
    }
    if (clp_equal(declared->base_type, "sampler_t"))
        return given->passing == CLP_SAMPLER ? NULL : "sampler[=WORDS]";
    if (clp_equal(declared->space, "private"))
        return given->passing == CLP_VALUE ? NULL : "TYPE=VALUE";
    if (clp_equal(declared->space, "local"))
        return given->passing == CLP_LOCAL ? NULL : "local:TYPE:COUNT";
    return given->passing == CLP_BUFFER ? NULL : "a buffer: in, out or inout:TYPE:COUNT";
}

/* Where either type is not one of numbers, as a struct is not, only a value's size can be checked,
 * and only if the signature has it. */
static bool has_declared_size(const clp_shape *given, const clp_argument *declared)
{
    if (given->passing != CLP_VALUE || !*declared->size)
        return true;
    return strtoull(declared->size, NULL, 10) == given->size;
}

/* What the argument should have been, to follow "it needs", or NULL when it fits. */
static const char *mismatch(const clp_launch_argument *given, const clp_argument *declared)
{
    const char *kind = other_kind(&given->shape, declared);
    if (kind)
        return kind;
    if (given->is_output && clp_equal(declared->access, "read_only"))
        return "in, since the kernel can only read it";
    clp_value_type type;
    bool declares_numbers = clp_argument_number_type(declared, &type);
    if (!declares_numbers || !given->type.scalar)
        return has_declared_size(&given->shape, declared) ? NULL : "a value of that type's size";
    /* A NumPy array with rows of 3 is padded only if it was loaded as vectors of 3. */
    if (type.lanes == 3 && given->row == 3 && given->type.lanes != 3)
        return "that vector type, which gives each row of 3 the room of 4";
    /* A buffer of vectors may be given as scalars, or the other way round. */
    bool lanes_fit = given->shape.passing != CLP_VALUE || type.lanes == given->type.lanes;
    return is_same_scalar(type.scalar, given->type.scalar) && lanes_fit ? NULL : "that type";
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

/* True unless the compiler has found that the kernel does not write this argument. */
static bool may_write(const clp_kernel *kernel, size_t index)
{
    bool are_effects_known = kernel && kernel->effects && clp_has_word(kernel->effects, CLP_KNOWN);
    return !are_effects_known || clp_kernel_has_effect(kernel, CLP_WRITES, index);
}

/* Whether the recording has only the handle of an object, which means nothing in another process.
 * That is so for a pipe or a queue, and for a sampler behind a typedef, which the recorder takes
 * for a plain value. */
static bool is_handle_as_value(const clp_shape *recorded, const clp_argument *declared)
{
    return cannot_be_made(declared) ||
           (clp_equal(declared->base_type, "sampler_t") && recorded->passing != CLP_SAMPLER);
}

/* `declared` may be NULL. An output that has no type of numbers is shown as bytes. */
static void set_type(clp_launch_argument *a, const clp_argument *declared)
{
    if (a->shape.passing == CLP_IMAGE)
        a->type = image_element(&a->shape);
    else if (declared)
        clp_argument_number_type(declared, &a->type);
    bool has_an_element = a->type.scalar && a->shape.size >= clp_value_type_size(a->type);
    if (a->is_output && !has_an_element)
        clp_value_type_parse(clp_span_of("uchar"), &a->type);
}

exit_status arguments_describe(clp_launch *launch, const clp_kernel *kernel)
{
    exit_status status = STATUS_DONE;
    if (kernel)
        status = check_count(launch, kernel);
    for (size_t i = 0; !status && i < launch->count; i++) {
        clp_launch_argument *a = &launch->arguments[i];
        const clp_argument *declared = kernel ? &kernel->arguments[i] : NULL;
        clp_buf_truncate(&a->label, 0);
        if (declared && *declared->name)
            clp_buf_puts(&a->label, declared->name);
        else
            clp_buf_printf(&a->label, "arg%zu", i + 1);
        a->is_output = clp_shape_is_memory(&a->shape) && may_write(kernel, i);
        a->shape.is_written = a->is_output;
        set_type(a, declared);
        if (declared && is_handle_as_value(&a->shape, declared))
            status = fail(STATUS_BAD_INPUT, "the argument '%s' is a %s, which cannot be replayed",
                          a->label.data, declared->type);
    }
    return status;
}
