/* Holds what an image needs against what a device has, so that no driver is handed code that it
 * would refuse, crash on or run wrongly. A need is a word such as "spirv1.2", "addr64" or
 * "cl_khr_fp64". docs/bundles.md lists them. */
#include "device/device.h"
#include "format/late.h"
#include "format/signature.h"
#include "os/os.h"

/* What to give a device in place of an image that its driver cannot have. */
#define OTHER_BUNDLE "a bundle that holds the source or OpenCL C"

/* Before OpenCL 3.0, a device lists no features. It has one from version `since` on, if it also has
 * what `with` needs. Those that every 2.x device has stand among its extensions already. */
static const struct {
    const char *name;
    unsigned since;
    const char *with;
} OLDER_FEATURES[] = {
    {"__opencl_c_images", 100, "images"},
    {"__opencl_c_3d_image_writes", 100, "cl_khr_3d_image_writes"},
    {"__opencl_c_fp64", 100, "cl_khr_fp64"},
    {"__opencl_c_int64", 100, NULL},
    {"__opencl_c_read_write_images", 200, "images"},
    {"__opencl_c_subgroups", 200, "cl_khr_subgroups"},
    {"__opencl_c_program_scope_global_variables", 200, NULL},
    {"__opencl_c_atomic_order_acq_rel", 200, NULL},
    {"__opencl_c_atomic_order_seq_cst", 200, NULL},
    {"__opencl_c_atomic_scope_device", 200, NULL},
    {"__opencl_c_atomic_scope_all_devices", 200, NULL},
};

static bool has_sound_builtins(const clp_device *device)
{
    return clp_number_after(clp_buf_str(&device->driver_version), "") >=
           device->driver->faulty_builtins_before;
}

/* Each check gets the value that follows the need's start, and gives the reason when the need is
 * not met. */

static bool check_address_bits(const clp_device *device, const char *bits, clp_buf *reason)
{
    if (clp_number_after(bits, "") == device->address_bits)
        return true;
    return clp_fail(reason, "it has %s-bit addresses and the device %u; compile with -m%u", bits,
                    device->address_bits, device->address_bits);
}

static bool check_builtin(const clp_device *device, const char *name, clp_buf *reason)
{
    if (has_sound_builtins(device))
        return true;
    return clp_fail(reason,
                    "it calls %s, which %s cannot link from this form; give it " OTHER_BUNDLE, name,
                    device->driver->title);
}

static bool check_vector_bits(const clp_device *device, const char *bits, clp_buf *reason)
{
    if (has_sound_builtins(device) || clp_number_after(bits, "") <= device->vector_bits)
        return true;
    return clp_fail(reason,
                    "it passes %s-bit vectors to builtins, which %s gets wrong on this CPU; "
                    "give it " OTHER_BUNDLE,
                    bits, device->driver->title);
}

/* The needs with a value that belong to no form. */
static const struct {
    const char *start;
    bool (*check)(const clp_device *device, const char *value, clp_buf *reason);
} VALUED_NEEDS[] = {
    {"addr", check_address_bits},
    {"builtin:", check_builtin},
    {"builtin-vector:", check_vector_bits},
};

static bool has_plain_need(const clp_device *device, const char *need, clp_buf *reason)
{
    if (clp_equal(need, "constructors") && device->driver->skips_constructors)
        return clp_fail(reason, "it has constructors of global objects, which %s does not run",
                        device->driver->title);
    if (clp_equal(need, "gpu") && !device->is_gpu)
        return clp_fail(reason, "it is code for a GPU, and the device is none");
    if (clp_equal(need, "images") && !device->has_images)
        return clp_fail(reason, "it uses images, which the device lacks");
    /* The last three ask something of the loader or the application, and nothing of the device. */
    if (clp_has_word("constructors gpu images same-options " CLP_LATE_NEED " " CLP_DIVIDED_NEED,
                     need))
        return true;
    for (size_t i = 0; device->opencl < 300 && i < CLP_COUNT(OLDER_FEATURES); i++) {
        if (!clp_equal(need, OLDER_FEATURES[i].name) || device->opencl < OLDER_FEATURES[i].since)
            continue;
        return !OLDER_FEATURES[i].with || has_plain_need(device, OLDER_FEATURES[i].with, reason);
    }
    /* Any other word is an extension, or comes from a later release and cannot be checked. */
    if (!clp_has_word(clp_buf_str(&device->extensions), need))
        return clp_fail(reason, "it needs %s, which the device lacks", need);
    return true;
}

static bool has_need(const clp_device *device, const char *need, clp_buf *reason)
{
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_form_row *row = CLP_FORMS[form];
        const char *value = row->need ? clp_after(need, row->need) : NULL;
        if (value)
            return row->meets_need(device, value, reason);
    }
    for (size_t i = 0; i < CLP_COUNT(VALUED_NEEDS); i++) {
        const char *value = clp_after(need, VALUED_NEEDS[i].start);
        if (value)
            return VALUED_NEEDS[i].check(device, value, reason);
    }
    return has_plain_need(device, need, reason);
}

/* Says what to give the device instead. */
static bool refuse_form(const clp_device *device, const clp_image *image, clp_buf *reason)
{
    clp_form best = clp_device_best_form(device);
    clp_buf_printf(reason, "the device does not load %s; ", CLP_FORMS[image->form]->title);
    bool would_lose_late = *image->late && !(clp_late_forms() & CLP_FORM_BIT(best));
    if (best == CLP_SOURCE)
        return clp_fail(reason, "give it the source, or a bundle that holds the source");
    if (best == CLP_OPENCL_C || would_lose_late)
        return clp_fail(reason, "give it the source, or " OTHER_BUNDLE);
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
    bool ok = !needs.failed;
    if (!ok)
        clp_buf_puts(reason, "out of memory");
    const char *unlisted = NULL;
    if (clp_list_has(&needs, "opencl-c2.0"))
        unlisted = device->driver->unlisted_features;
    for (size_t i = 0; ok && i < needs.count; i++)
        if (!unlisted || !clp_has_word(unlisted, needs.items[i]))
            ok = has_need(device, needs.items[i], reason);
    clp_list_free(&needs);
    if (ok && form->is_read_by && image->data.data)
        ok = form->is_read_by(device, image->data, reason);
    return ok;
}
