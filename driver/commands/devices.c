/* `clpipe devices`: lists this machine's devices, and the forms that each loads.
 *
 * With --json it writes all that a compile needs to know of them. That output is the saved profile
 * which --profile reads on another machine, in devices/profile.c. */
#include "commands/commands.h"
#include "common/whole_files.h"
#include "devices/json.h"
#include "devices/macros.h"
#include "devices/profile.h"

static json_t *forms_json(const clp_device *device)
{
    json_t *array = json_array();
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (clp_device_takes(device, form))
            json_array_append_new(array, json_text(CLP_FORMS[form]->name));
    return array;
}

static void set_text(json_t *object, const char *key, const clp_buf *text)
{
    json_object_set_new(object, key, json_text(clp_buf_str(text)));
}

/* Older profiles have a vendor's architecture only as a number, under a key of that vendor's. That
 * key is written too, with 0 for another vendor's device. */
static void set_arch(json_t *object, const clp_device *d)
{
    set_text(object, "arch", &d->arch);
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_arches *arches = CLP_FORMS[form]->arches;
        if (!arches || !arches->profile_key)
            continue;
        unsigned number = clp_number_after(clp_buf_str(&d->arch), arches->prefix);
        json_object_set_new(object, arches->profile_key, json_integer(number));
    }
}

static json_t *device_json(const clp_device *d)
{
    clp_buf profile = {0};
    clp_device_profile(d, &profile);
    json_t *object = json_object();
    set_text(object, "name", &d->name);
    set_text(object, "vendor", &d->vendor);
    set_text(object, "version", &d->version);
    set_text(object, "driver_version", &d->driver_version);
    set_text(object, "platform", &d->platform_name);
    set_text(object, "platform_version", &d->platform_version);
    json_object_set_new(object, "address_bits", json_integer(d->address_bits));
    json_object_set_new(object, "images", json_boolean(d->has_images));
    json_object_set_new(object, "loads", forms_json(d));
    json_object_set_new(object, "il_versions", json_words(clp_buf_str(&d->il_versions)));
    json_object_set_new(object, "extensions", json_words(clp_buf_str(&d->extensions)));
    set_text(object, "profile", &profile);
    set_arch(object, d);
    driver_macros_save(d, object);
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
        bool is_taken_by_all = !row->is_taken_by; /* such forms end the line, below */
        if (is_taken_by_all || !clp_device_takes(d, form))
            continue;
        clp_buf_puts(out, row->title);
        if (row->describe_limit)
            row->describe_limit(d, out);
        clp_buf_puts(out, ", ");
    }
    clp_buf_puts(out, "its own binaries, source\n");
}

static void write_json(const device_list *devices, clp_buf *out)
{
    json_t *array = json_array();
    for (size_t i = 0; i < devices->count; i++)
        json_array_append_new(array, device_json(&devices->items[i]));
    json_finish(json_pack("{si so}", "format", PROFILE_FORMAT, "devices", array), out);
}

exit_status command_devices(command_line *line)
{
    devices_options o = devices_options_of(line);
    if (line->operands.count)
        return fail(STATUS_BAD_USAGE, "'clpipe devices' takes no operand");
    device_list devices;
    exit_status status = devices_find(&devices);
    if (!status) {
        clp_buf out = {0};
        if (o.json)
            write_json(&devices, &out);
        else
            for (size_t i = 0; i < devices.count; i++)
                describe(&devices.items[i], i, &out);
        status = print_and_free(&out);
    }
    devices_free(&devices);
    return status;
}
