#include "load/handover.h"

#include "format/spirv.h"
#include "load/fit.h"
#include "source/build_options.h"

#include <string.h>

static bool reaches_driver(const clp_load *load, clp_form form, const clp_build_option *row)
{
    if (row->role == CLP_NAMES_FORM || !clp_fit_is_for_driver(load, row))
        return false;
    if (row->link == CLP_LINK_NEWEST &&
        (CLP_FORMS[form]->handover == CLP_AS_IL || form == CLP_INTEL))
        return load->devices[0].driver->needs_language;
    return form == CLP_SOURCE || row->role == CLP_TUNES_DRIVER ||
           row->passed_with & CLP_FORM_BIT(form);
}

/* What OpenCL C 1.x promises unasked, such as whole work-groups, IL does not. */
static void add_implied(const clp_load *load, clp_form form, clp_list *options)
{
    const clp_device *device = &load->devices[0];
    bool is_lost = CLP_FORMS[form]->handover == CLP_AS_IL ||
                   (CLP_FORMS[form]->is_drivers_build && device->driver->needs_language);
    for (size_t i = 0; is_lost && i < CLP_BUILD_OPTION_COUNT; i++) {
        const clp_build_option *row = &CLP_BUILD_OPTIONS[i];
        if (clp_options_imply(options, row) && device->opencl >= row->implied_below)
            clp_list_add_once(options, row->name);
    }
}

/* Source needs no option that its language implies, and ROCm refuses one. */
static void drop_implied(clp_list *options)
{
    for (size_t i = options->count; i-- > 0;)
        if (clp_options_imply(options, clp_option_find(options->items[i])))
            clp_list_remove(options, i);
}

/* Told of OpenCL C 1.x or of none, Intel's CPU runtime 2026 takes a sub-group's barrier in SPIR-V
 * for the whole group's. */
static void raise_language(const clp_load *load, const clp_image *image, clp_list *options)
{
    const char *language = clp_list_value(options, "-cl-std=");
    if (image->form != CLP_SPIRV || !load->devices[0].driver->needs_language ||
        (language && !clp_starts_with(language, "CL1")) ||
        !clp_spirv_has_sub_group_barrier(image->data))
        return;
    for (size_t i = options->count; i-- > 0;)
        if (clp_starts_with(options->items[i], "-cl-std="))
            clp_list_remove(options, i);
    clp_list_add(options, "-cl-std=CL2.0");
}

/* Drivers disagree on escapes, and PoCL has no way to take a quote. Most refuse -U. */
static bool needs_directive(const char *option)
{
    return clp_starts_with(option, "-U") ||
           (clp_starts_with(option, "-D") && strpbrk(option, "\"\\\r\n"));
}

/* As with -D, the value ends with its line. The empty line ends one that a backslash continues. */
static void write_directive(const char *option, clp_buf *out)
{
    const char *name = option + 2, *value = name + strcspn(name, "=");
    int length = (int)(value - name);
    value += *value != '\0';
    if (option[1] == 'U')
        clp_buf_printf(out, "#undef %s\n", name);
    else
        clp_buf_printf(out, "#define %.*s %.*s\n\n", length, name, (int)strcspn(value, "\r\n"), value);
}

static void put_before_units(const clp_buf *directives, clp_span units, clp_buf *out)
{
    out->failed |= directives->failed;
    for (size_t at = 0, length; directives->size && at < units.size; at += length + 1) {
        length = strnlen(units.data + at, units.size - at);
        clp_buf_add(out, "", at > 0);
        clp_buf_printf(out, "%s#line 1\n", directives->data);
        clp_buf_add(out, units.data + at, length);
    }
}

void clp_handover_write(const clp_load *load, const clp_image *image, bool has_hints,
                        clp_buf *options, clp_buf *source)
{
    clp_list all = {0}, passed = {0};
    clp_buf directives = {0};
    clp_fit_options(load, image, &all);
    if (image->form == CLP_SOURCE) {
        clp_late_add_options(&load->late, &all);
        drop_implied(&all);
    }
    add_implied(load, image->form, &all);
    raise_language(load, image, &all);
    for (size_t i = 0; i < all.count; i++) {
        const clp_build_option *row = clp_option_find(all.items[i]);
        if (!reaches_driver(load, image->form, row) || (row->is_hint && !has_hints))
            continue;
        if (needs_directive(all.items[i]))
            write_directive(all.items[i], &directives);
        else
            clp_list_add(&passed, all.items[i]);
    }
    if (CLP_FORMS[image->form]->build_options)
        clp_buf_puts(options, CLP_FORMS[image->form]->build_options);
    clp_options_format(&passed, options);
    put_before_units(&directives, image->data, source);
    options->failed |= all.failed;
    clp_list_free(&all);
    clp_list_free(&passed);
    clp_buf_free(&directives);
}

bool clp_handover_has_hints(const clp_load *load, const clp_image *image)
{
    clp_list all = {0};
    bool has_hints = false;
    clp_fit_options(load, image, &all);
    for (size_t i = 0; i < all.count; i++) {
        const clp_build_option *row = clp_option_find(all.items[i]);
        has_hints |= row->is_hint && reaches_driver(load, image->form, row);
    }
    clp_list_free(&all);
    return has_hints;
}

void clp_handover_binary_options(const clp_driver *driver, clp_span binary, const char *given,
                                 clp_buf *options)
{
    clp_list parsed = {0}, added = {0}, all = {0};
    clp_buf ignored = {0}; /* the driver judges what clpipe cannot read */
    if (driver->binary_options && clp_options_parse_as(driver->quoting, given, &parsed, &ignored))
        driver->binary_options(binary, &parsed, &added);
    if (added.count) {
        clp_options_merge(&parsed, &added, &all);
        clp_options_format(&all, options);
    } else {
        clp_buf_puts(options, given);
    }
    options->failed |= parsed.failed || added.failed;
    clp_list_free(&parsed);
    clp_list_free(&added);
    clp_list_free(&all);
    clp_buf_free(&ignored);
}
