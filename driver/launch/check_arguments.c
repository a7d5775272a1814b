/* Holds the command line's arguments against the kernel's signature. */
#include "launch/arguments.h"

#include <stdlib.h>
#include <string.h>

/* Clang spells a vector's base type with its attribute: "float
 * __attribute__((ext_vector_type(4)))". */
static bool declared_type(const clp_argument *declared, value_type *type)
{
    const char *name = *declared->base_type ? declared->base_type : declared->type;
    const char *lanes = strstr(name, "ext_vector_type(");
    if (!value_type_parse((clp_span){name, strcspn(name, " *")}, type))
        return false;
    if (lanes)
        type->lanes = (unsigned)strtoul(strchr(lanes, '(') + 1, NULL, 10);
    return true;
}

/* SPIR-V does not record whether an integer is signed. */
static bool is_same_scalar(const scalar_type *a, const scalar_type *b)
{
    return a->size == b->size && (a->kind == 'f') == (b->kind == 'f');
}

/* What the argument should have been, or NULL when it fits. */
static const char *mismatch(const argument *given, const clp_argument *declared)
{
    bool is_pointer = !clp_equal(declared->space, "private");
    if (clp_argument_is_image(declared) || clp_equal(declared->base_type, "sampler_t") ||
        clp_has_word(declared->qualifiers, "pipe"))
        return "an image, sampler or pipe, which 'clpipe run' cannot make";
    if (!is_pointer && given->kind != ARG_VALUE)
        return "TYPE=VALUE";
    if (clp_equal(declared->space, "local") && given->kind != ARG_LOCAL)
        return "local:TYPE:COUNT";
    if (is_pointer && !clp_equal(declared->space, "local") && given->kind >= ARG_LOCAL)
        return "a buffer: in, out or inout:TYPE:COUNT";
    value_type type;
    if (!declared_type(declared, &type)) /* a struct, or void */
        return is_pointer || !*declared->size || strtoull(declared->size, NULL, 10) == given->size
                   ? NULL
                   : "a value of that type's size";
    if (type.lanes == 3 && given->row == 3 && given->type.lanes != 3)
        return "that vector type, which gives each row of 3 the room of 4";
    bool fits = is_same_scalar(type.scalar, given->type.scalar) &&
                (is_pointer || type.lanes == given->type.lanes);
    return fits ? NULL : "that type";
}

exit_status arguments_check(const argument_list *list, const clp_kernel *kernel)
{
    clp_buf text = {0};
    exit_status status = STATUS_DONE;
    if (list->count != kernel->argument_count) {
        clp_format_kernel(kernel, &text);
        status = fail(STATUS_BAD_USAGE, "%s takes %zu arguments, and %zu were given", text.data,
                      kernel->argument_count, list->count);
    }
    for (size_t i = 0; !status && i < list->count; i++) {
        const char *wanted = mismatch(&list->items[i], &kernel->arguments[i]);
        if (!wanted)
            continue;
        clp_format_argument(&kernel->arguments[i], &text);
        status =
            fail(STATUS_BAD_USAGE, "argument %zu of %s is '%s', so '%s' does not fit: it needs %s",
                 i + 1, kernel->name, text.data, list->items[i].text, wanted);
    }
    clp_buf_free(&text);
    return status;
}
