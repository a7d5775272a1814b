/* `clpipe devices`. Its JSON is also the profile that --profile reads. */
#include "commands/commands.h"
#include "devices/json.h"
#include "devices/macros.h"
#include "devices/profile.h"

static void list_forms(const clp_device *device, clp_buf *out)
{
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (clp_device_takes(device, form))
            clp_buf_printf(out, "%s%s", out->size ? " " : "", CLP_FORMS[form]->name);
}

static json_t *device_json(const clp_device *d)
{
    clp_buf forms = {0}, profile = {0};
    list_forms(d, &forms);
    clp_device_profile(d, &profile);
    json_t *object = json_pack(
        "{so so so so so so si sb so so so so}", "name", json_text(clp_buf_str(&d->name)), "vendor",
        json_text(clp_buf_str(&d->vendor)), "version", json_text(clp_buf_str(&d->version)),
        "driver_version", json_text(clp_buf_str(&d->driver_version)), "platform",
        json_text(clp_buf_str(&d->platform_name)), "platform_version",
        json_text(clp_buf_str(&d->platform_version)), "address_bits", (int)d->address_bits,
        "images", (int)d->has_images, "loads", json_words(forms.data), "il_versions",
        json_words(clp_buf_str(&d->il_versions)), "extensions",
        json_words(clp_buf_str(&d->extensions)), "profile", json_text(profile.data));
    json_object_set_new(object, "arch", json_text(clp_buf_str(&d->arch)));
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_arches *arches = CLP_FORMS[form]->arches;
        if (arches && arches->profile_key)
            json_object_set_new(
                object, arches->profile_key,
                json_integer(clp_number_after(clp_buf_str(&d->arch), arches->prefix)));
    }
    driver_macros_save(d, object);
    clp_buf_free(&forms);
    clp_buf_free(&profile);
    return object;
}

static void describe(const clp_device *d, size_t index, clp_buf *out)
{
    clp_buf_printf(out, "%zu: %s\n   platform  %s, %s\n   driver    %s, %u-bit\n", index,
                   clp_buf_str(&d->name), clp_buf_str(&d->platform_name),
                   clp_buf_str(&d->platform_version), clp_buf_str(&d->driver_version),
                   d->address_bits);
    if (d->arch.size)
        clp_buf_printf(out, "   arch      %s\n", d->arch.data);
    clp_buf_puts(out, "   loads     ");
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_form_row *row = CLP_FORMS[form];
        if (!row->is_taken_by || !clp_device_takes(d, form))
            continue;
        clp_buf_puts(out, row->title);
        if (row->describe_limit)
            row->describe_limit(d, out);
        clp_buf_puts(out, ", ");
    }
    clp_buf_puts(out, "its own binaries, source\n");
}

exit_status command_devices(command_line *line)
{
    devices_options o = devices_options_of(line);
    if (line->operands.count)
        return fail(STATUS_BAD_USAGE, "'clpipe devices' takes no operand");
    device_list devices;
    clp_buf out = {0};
    exit_status status = devices_find(&devices);
    json_t *array = json_array();
    for (size_t i = 0; i < devices.count; i++)
        if (o.json)
            json_array_append_new(array, device_json(&devices.items[i]));
        else
            describe(&devices.items[i], i, &out);
    if (o.json && !status)
        json_finish(json_pack("{si sO}", "format", PROFILE_FORMAT, "devices", array), &out);
    json_decref(array);
    devices_free(&devices);
    return status ? status : print_and_free(&out);
}
