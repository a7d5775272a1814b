#include "format/signature.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_line(const char *const *fields, size_t count, clp_buf *out)
{
    for (size_t i = 0; i < count; i++) {
        for (const char *c = fields[i]; c && *c; c++) {
            bool is_separator = *c == '\t' || *c == '\n';
            clp_buf_putc(out, (char)(is_separator ? ' ' : *c));
        }
        clp_buf_putc(out, i + 1 < count ? '\t' : '\n');
    }
}

void clp_write_kernel(const clp_kernel *kernel, clp_buf *out)
{
    enum { REQUIRED_FIELDS = 3 };
    const char *fields[] = {"kernel",           kernel->name,    kernel->group_size,
                            kernel->attributes, kernel->effects, kernel->coarsening};
    size_t count = CLP_COUNT(fields); /* less the optional fields that would end the line */
    while (count > REQUIRED_FIELDS && !fields[count - 1])
        count--;
    write_line(fields, count, out);
}

void clp_write_argument(const clp_argument *argument, clp_buf *out)
{
    const char *fields[] = {
        "arg",           argument->name,   argument->type,       argument->base_type,
        argument->space, argument->access, argument->qualifiers, argument->size};
    write_line(fields, CLP_COUNT(fields), out);
}

/* Cuts off and returns the text before `separator`. Moves `*text` past the separator, or sets it to
 * NULL if there is none. Returns NULL when it was NULL already. */
static char *take_until(char **text, char separator)
{
    char *start = *text;
    if (!start)
        return NULL;
    char *end = strchr(start, separator);
    if (end)
        *end = '\0';
    *text = end ? end + 1 : NULL;
    return start;
}

static const char *next_field(char **line)
{
    const char *field = take_until(line, '\t');
    return field ? field : "";
}

static void read_kernel(char *fields, clp_kernel *kernel)
{
    kernel->name = next_field(&fields);
    kernel->group_size = next_field(&fields);
    kernel->attributes = next_field(&fields);
    kernel->effects = next_field(&fields);
    kernel->coarsening = next_field(&fields);
}

static void read_argument(char *fields, clp_argument *argument)
{
    argument->name = next_field(&fields);
    argument->type = next_field(&fields);
    argument->base_type = next_field(&fields);
    argument->space = next_field(&fields);
    argument->access = next_field(&fields);
    argument->qualifiers = next_field(&fields);
    argument->size = next_field(&fields);
}

bool clp_signatures_read(const char *text, clp_signatures *out)
{
    size_t lines = 1;
    for (const char *c = text; *c; c++)
        if (*c == '\n')
            lines++;
    *out = (clp_signatures){.kernels = clp_zalloc(lines, sizeof(clp_kernel)),
                            .arguments = clp_zalloc(lines, sizeof(clp_argument)),
                            .text = clp_zalloc(strlen(text) + 1, 1)};
    if (!out->kernels || !out->arguments || !out->text)
        return false;
    memcpy(out->text, text, strlen(text) + 1);
    clp_kernel *kernel = NULL;
    clp_argument *next_argument = out->arguments;
    char *rest = out->text;
    while (rest) {
        char *line = take_until(&rest, '\n');
        const char *kind = next_field(&line);
        if (clp_equal(kind, "kernel")) {
            kernel = &out->kernels[out->count++];
            read_kernel(line, kernel);
            kernel->arguments = next_argument;
        } else if (clp_equal(kind, "arg") && kernel) {
            read_argument(line, next_argument);
            next_argument++;
            kernel->argument_count++;
        }
    }
    return true;
}

const clp_kernel *clp_signatures_find(const clp_signatures *signatures, const char *name)
{
    for (size_t i = 0; i < signatures->count; i++)
        if (clp_equal(signatures->kernels[i].name, name))
            return &signatures->kernels[i];
    return NULL;
}

void clp_signatures_free(clp_signatures *signatures)
{
    free(signatures->kernels);
    free(signatures->arguments);
    free(signatures->text);
    *signatures = (clp_signatures){0};
}

bool clp_argument_is_image(const clp_argument *argument)
{
    return clp_has_word("image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t "
                        "image2d_depth_t image2d_array_depth_t image2d_msaa_t image2d_array_msaa_t "
                        "image2d_msaa_depth_t image2d_array_msaa_depth_t image3d_t",
                        argument->base_type);
}

/* Clang spells a vector's base type with its attribute: "float
 * __attribute__((ext_vector_type(4)))". */
bool clp_argument_number_type(const clp_argument *argument, clp_value_type *type)
{
    const char *name = *argument->base_type ? argument->base_type : argument->type;
    const char *lanes = strstr(name, "ext_vector_type(");
    if (!clp_value_type_parse((clp_span){name, strcspn(name, " *")}, type))
        return false;
    if (lanes)
        type->lanes = (unsigned)strtoul(strchr(lanes, '(') + 1, NULL, 10);
    return true;
}

bool clp_kernel_has_effect(const clp_kernel *kernel, const char *effect, size_t index)
{
    char word[48];
    (void)snprintf(word, sizeof word, "%s:%zu", effect, index);
    return kernel->effects && clp_has_word(kernel->effects, word);
}

bool clp_kernel_coarsening(const clp_kernel *kernel, size_t factors[3])
{
    const char *text = kernel->coarsening ? kernel->coarsening : "";
    bool is_coarsened = false;
    for (size_t d = 0; d < 3; d++) {
        char *end;
        size_t factor = strtoul(text, &end, 10);
        factors[d] = factor ? factor : 1;
        is_coarsened |= factor > 1;
        text = *end ? end + 1 : end;
    }
    return is_coarsened;
}

void clp_format_type(const char *type, clp_buf *out)
{
    static const char attribute[] = " __attribute__((ext_vector_type(";
    for (const char *at = strstr(type, attribute); at; at = strstr(type, attribute)) {
        const char *end = strstr(at, ")))");
        if (!end)
            break;
        clp_buf_printf(out, "%.*s%u", (int)(at - type), type, clp_number_after(at, attribute));
        type = end + strlen(")))");
    }
    clp_buf_puts(out, type);
}

void clp_format_argument(const clp_argument *argument, clp_buf *out)
{
    if (strchr(argument->type, '*'))
        clp_buf_printf(out, "%s ", argument->space);
    else if (*argument->access && !clp_equal(argument->access, "none"))
        clp_buf_printf(out, "%s ", argument->access);
    if (clp_has_word(argument->qualifiers, "const") && !clp_equal(argument->space, "constant"))
        clp_buf_puts(out, "const ");
    if (clp_has_word(argument->qualifiers, "volatile"))
        clp_buf_puts(out, "volatile ");
    if (clp_has_word(argument->qualifiers, "pipe"))
        clp_buf_puts(out, "pipe ");
    clp_format_type(argument->type, out);
    if (clp_has_word(argument->qualifiers, "restrict"))
        clp_buf_puts(out, " restrict");
    if (*argument->name)
        clp_buf_printf(out, " %s", argument->name);
}

void clp_format_kernel(const clp_kernel *kernel, clp_buf *out)
{
    clp_buf_printf(out, "%s(", kernel->name);
    for (size_t i = 0; i < kernel->argument_count; i++) {
        clp_buf_puts(out, i ? ", " : "");
        clp_format_argument(&kernel->arguments[i], out);
    }
    clp_buf_putc(out, ')');
}
