#include "load/late_values.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool declare_all(clp_late_set *set, const char *lines, clp_buf *error)
{
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        if (!clp_late_declare(set, (clp_span){lines, length}, error))
            return false;
        lines += length;
        if (*lines)
            lines++;
    }
    return true;
}

/* The text that the options give the macro, or NULL. The last -D or -U of the macro counts. */
static const char *given_value(const clp_late *late, const clp_list *options)
{
    for (size_t left = options->count; left > 0; left--) {
        const char *option = options->items[left - 1];
        if (!clp_late_is_set_by(late, option))
            continue;
        const char *name = clp_after(option, "-D");
        if (!name)
            return NULL;
        const char *rest = name + late->name.size;
        return *rest == '=' ? rest + 1 : rest;
    }
    return NULL;
}

static void remove_options_on(const clp_late *late, clp_list *options)
{
    for (size_t left = options->count; left > 0; left--)
        if (clp_late_is_set_by(late, options->items[left - 1]))
            clp_list_remove(options, left - 1);
}

static bool take_value(clp_load *load, clp_late *late, clp_buf *error)
{
    uint64_t default_bits = late->bits;
    const char *value = given_value(late, &load->options);
    if (!value && !late->has_default) {
        int length = (int)late->name.size;
        return clp_fail(error,
                        "the late constant %.*s has no default; give -D%.*s=VALUE, of type %s",
                        length, late->name.data, length, late->name.data, late->type->name);
    }
    if (value && !clp_late_parse_value(late, clp_span_of(value), error))
        return false;
    remove_options_on(late, &load->options);
    if (!late->has_default || late->bits != default_bits)
        load->changes_late_values = true;
    return true;
}

cl_int clp_late_values_take(clp_load *load, clp_buf *error)
{
    CLP_ASSERT(load->late.count == 0); /* a load reads its bundle once */
    if (!declare_all(&load->late, clp_bundle_late(&load->bundle), error))
        return CL_INVALID_BINARY;
    for (size_t i = 0; i < load->late.count; i++)
        if (!take_value(load, &load->late.items[i], error))
            return CL_INVALID_BUILD_OPTIONS;
    return CL_SUCCESS;
}

void clp_late_values_add_to_key(const clp_load *load, clp_buf *key_text)
{
    for (size_t i = 0; i < load->late.count; i++) {
        const uint64_t *bits = &load->late.items[i].bits;
        clp_key_add(key_text, "late", (clp_span){(const char *)bits, sizeof *bits});
    }
}

bool clp_late_values_suit(const clp_load *load, clp_form form, clp_buf *reason)
{
    if (!load->changes_late_values || clp_late_forms() & CLP_FORM_BIT(form))
        return true;
    clp_buf_puts(reason, "it has only the defaults of its late constants:");
    for (size_t i = 0; i < load->late.count; i++) {
        clp_span name = load->late.items[i].name;
        clp_buf_printf(reason, " %.*s", (int)name.size, name.data);
    }
    return false;
}

void clp_late_values_add_options(const clp_load *load, clp_list *options)
{
    for (size_t i = 0; i < load->late.count; i++) {
        const clp_late *late = &load->late.items[i];
        char bits[sizeof "0x1234567812345678u"];
        clp_buf value = {0};
        (void)snprintf(bits, sizeof bits, "0x%" PRIx64 "u", late->bits);
        clp_late_spell(late, bits, &value);
        clp_list_addf(options, "-D%.*s=%s", (int)late->name.size, late->name.data,
                      clp_buf_str(&value));
        options->failed |= value.failed;
        clp_buf_free(&value);
    }
}

bool clp_late_values_patch(const clp_load *load, clp_form form, clp_span *data,
                           clp_patched_images *patched)
{
    const clp_form_row *row = CLP_FORMS[form];
    if (!load->late.count || !row->set_late)
        return true;
    patched->copies = clp_zalloc(load->device_count, sizeof *patched->copies);
    if (!patched->copies)
        return false;
    patched->count = load->device_count;
    for (size_t i = 0; i < patched->count; i++) {
        row->set_late(data[i], &load->late, &patched->copies[i]);
        if (patched->copies[i].failed)
            return false;
        data[i] = clp_buf_span(&patched->copies[i]);
    }
    return true;
}

void clp_patched_images_free(clp_patched_images *patched)
{
    for (size_t i = 0; i < patched->count; i++)
        clp_buf_free(&patched->copies[i]);
    free(patched->copies);
    *patched = (clp_patched_images){0};
}
