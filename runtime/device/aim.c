/* Holds an image's record "for", which names the devices that its author had in mind, against a
 * device. A line is a device's name, a platform's name, or a value of --arch as it was typed. */
#include "device/device.h"

/* A vendor may have several names for one GPU, and only its forms' rows know them. */
static bool names_arch(const char *name, const char *arch)
{
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_arches *arches = CLP_FORMS[form]->arches;
        if (arches && arches->covers && arches->covers(name, arch))
            return true;
    }
    return clp_equal(name, arch);
}

static clp_aim aim_of_line(const clp_device *device, const char *line)
{
    if (clp_equal(line, clp_buf_str(&device->name)) || names_arch(line, clp_buf_str(&device->arch)))
        return CLP_FOR_DEVICE;
    return clp_equal(line, clp_buf_str(&device->platform_name)) ? CLP_FOR_PLATFORM : CLP_FOR_OTHERS;
}

clp_aim clp_device_aim(const clp_device *device, const clp_image *image)
{
    clp_list lines = {0};
    clp_list_split(&lines, image->meant_for, "\n");
    clp_aim best = lines.count ? CLP_FOR_OTHERS : CLP_FOR_ANY;
    for (size_t i = 0; i < lines.count; i++) {
        clp_aim aim = aim_of_line(device, lines.items[i]);
        if (aim < best)
            best = aim;
    }
    clp_list_free(&lines);
    return best;
}
