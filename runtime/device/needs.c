/* Holds what an image needs against what a device has. docs/bundles.md lists the words. */
#include "device/device.h"
#include "format/late.h"
#include "os/os.h"

static bool has_sound_builtins(const clp_device *device)
{
    return clp_number_after(clp_buf_str(&device->driver_version), "") >=
           device->driver->faulty_builtins_before;
}

/* Some needs are met by every driver that does not have the fault. */
static bool has_need(const clp_device *device, const char *need, clp_buf *reason)
{
    const clp_driver *driver = device->driver;
    const char *rest;
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (CLP_FORMS[form]->need && (rest = clp_after(need, CLP_FORMS[form]->need)))
            return CLP_FORMS[form]->meets_need(device, rest, reason);
    if ((rest = clp_after(need, "addr")))
        return clp_number_after(need, "addr") == device->address_bits ||
               clp_fail(reason, "it has %s-bit addresses and the device %u; compile with -m%u",
                        rest, device->address_bits, device->address_bits);
    if ((rest = clp_after(need, "builtin:")))
        return has_sound_builtins(device) ||
               clp_fail(
                   reason,
                   "it calls %s, which %s cannot link from this form; give it a bundle that holds "
                   "the source",
                   rest, driver->title);
    if ((rest = clp_after(need, "builtin-vector:")))
        return has_sound_builtins(device) || clp_number_after(need, ":") <= device->vector_bits ||
               clp_fail(reason,
                        "it passes %s-bit vectors to builtins, which %s gets wrong on this CPU; "
                        "give it a bundle that holds the source",
                        rest, driver->title);
    if (clp_equal(need, "constructors"))
        return !driver->skips_constructors ||
               clp_fail(reason, "it has constructors of global objects, which %s does not run",
                        driver->title);
    if (clp_equal(need, "gpu"))
        return device->is_gpu || clp_fail(reason, "it is code for a GPU, and the device is none");
    if (clp_equal(need, "images"))
        return device->has_images || clp_fail(reason, "it uses images, which the device lacks");
    /* An unknown word comes from a later release, and names something this one cannot check. */
    return clp_has_word("same-options " CLP_LATE_NEED, need) ||
           clp_has_word(clp_buf_str(&device->extensions), need) ||
           clp_fail(reason, "it needs %s, which the device lacks", need);
}

static bool refuse_form(const clp_device *device, const clp_image *image, clp_buf *reason)
{
    clp_form best = clp_device_best_form(device);
    clp_buf_printf(reason, "the device does not load %s; ", CLP_FORMS[image->form]->title);
    if (best == CLP_SOURCE || (*image->late && !(clp_late_forms() & CLP_FORM_BIT(best))))
        return clp_fail(reason, "give it the source, or a bundle that holds the source");
    return clp_fail(reason, "it loads %s: compile with -o k%s", CLP_FORMS[best]->title,
                    CLP_FORMS[best]->ending);
}

bool clp_device_accepts(const clp_device *device, const clp_image *image, clp_buf *reason)
{
    const clp_form_row *form = CLP_FORMS[image->form];
    if (!clp_device_takes(device, image->form))
        return refuse_form(device, image, reason);
    const char *setting = form->off_switch ? clp_os_env(form->off_switch) : NULL;
    if (setting && clp_equal(setting, "0"))
        return clp_fail(reason, "%s=0 turns %ss off", form->off_switch, form->title);
    if (*image->target && !clp_equal(image->target, clp_buf_str(&device->identity)))
        return clp_fail(reason, "it is for another device or driver (%s)", image->target);
    clp_list needs = {0};
    clp_list_split(&needs, image->needs, " ");
    bool ok = !needs.failed || clp_fail(reason, "out of memory");
    for (size_t i = 0; ok && i < needs.count; i++)
        ok = has_need(device, needs.items[i], reason);
    clp_list_free(&needs);
    return ok && (!form->is_read_by || form->is_read_by(device, image->data, reason));
}
