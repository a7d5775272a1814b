/* `clpipe devices`: lists this machine's devices, and the forms that each loads.
 *
 * With --json it writes all that a compile needs to know of them. That output is the saved profile
 * which --profile reads on another machine, in devices/profile.c. */
#include "commands/commands.h"
#include "common/whole_files.h"
#include "devices/local_devices.h"
#include "devices/profile.h"
#include "devices/saved_device.h"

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
        json_array_append_new(array, saved_device_write(&devices->items[i]));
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
