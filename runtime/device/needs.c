/* Holds what an image needs against what a device has. docs/bundles.md lists the words. */
#include "device/device.h"
#include "os/os.h"

/* What other drivers take, and PoCL crashes on or gets wrong: see docs/drivers.md. */
static bool suits_pocl(const clp_device *device, const char *need, clp_buf *reason)
{
    const char *rest;
    if ((rest = clp_after(need, "builtin:")))
        return clp_fail(
            reason,
            "it calls %s, which PoCL cannot link from SPIR; give it a bundle that holds the source",
            rest);
    if ((rest = clp_after(need, "builtin-vector:")))
        return clp_number_after(need, ":") <= device->vector_bits ||
               clp_fail(reason,
                        "it passes %s-bit vectors to builtins, which PoCL gets wrong from SPIR on "
                        "this CPU",
                        rest);
    return clp_fail(reason, "it has constructors of global objects, which PoCL does not run");
}

static bool has_need(const clp_device *device, const char *need, clp_buf *reason)
{
    const char *rest;
    if ((rest = clp_after(need, "addr")))
        return clp_number_after(need, "addr") == device->address_bits ||
               clp_fail(reason, "it has %s-bit addresses and the device %u; compile with -m%u",
                        rest, device->address_bits, device->address_bits);
    if ((rest = clp_after(need, "spirv")))
        return (clp_starts_with(rest, "1.") &&
                (int)clp_number_after(rest, ".") <= clp_device_spirv(device)) ||
               clp_fail(reason, "it is SPIR-V %s, and the device loads up to 1.%d", rest,
                        clp_device_spirv(device));
    if ((rest = clp_after(need, "llvm")))
        return !device->llvm || clp_number_after(need, "llvm") <= device->llvm ||
               clp_fail(reason, "it is bitcode of LLVM %s, and the driver reads up to LLVM %u",
                        rest, device->llvm);
    if ((rest = clp_after(need, "driver:")))
        return clp_equal(rest, device->driver) ||
               clp_fail(reason, "it is a binary of another driver (%s)", rest);
    if ((rest = clp_after(need, "ptx-sm")))
        return clp_number_after(need, "sm") <= device->sm ||
               clp_fail(reason, "it needs sm_%s, and the device is sm_%u", rest, device->sm);
    if ((rest = clp_after(need, "cubin-sm")))
        return clp_number_after(need, "sm") == device->sm ||
               clp_fail(reason, "it is for sm_%s, and the device is sm_%u", rest, device->sm);
    if (clp_starts_with(need, "builtin:") || clp_starts_with(need, "builtin-vector:") ||
        clp_equal(need, "constructors"))
        return !clp_equal(device->driver, "pocl") || suits_pocl(device, need, reason);
    if (clp_equal(need, "images"))
        return device->has_images || clp_fail(reason, "it uses images, which the device lacks");
    /* An unknown word comes from a later release, and names something this one cannot check. */
    return clp_equal(need, "same-options") ||
           clp_has_word(clp_buf_str(&device->extensions), need) ||
           clp_fail(reason, "it needs %s, which the device lacks", need);
}

static const char *remedy(const clp_device *device)
{
    if (clp_device_takes(device, CLP_SPIRV))
        return "it loads SPIR-V: compile with -o k.spv";
    if (clp_device_takes(device, CLP_SPIR))
        return "it loads SPIR: compile with -o k.bc";
    if (clp_device_takes(device, CLP_PTX))
        return "it loads PTX: compile with -o k.ptx";
    return "give it the source, or a bundle that holds the source";
}

bool clp_device_accepts(const clp_device *device, const clp_image *image, clp_buf *reason)
{
    if (!clp_device_takes(device, image->form))
        return clp_fail(reason, "the device does not load %s; %s", CLP_FORMS[image->form].title,
                        remedy(device));
    const char *cubins = clp_os_env("CLPIPE_CUBIN");
    if (image->form == CLP_CUBIN && cubins && clp_equal(cubins, "0"))
        return clp_fail(reason, "CLPIPE_CUBIN=0 turns cubins off");
    if (*image->target && !clp_equal(image->target, clp_buf_str(&device->identity)))
        return clp_fail(reason, "it is for another device or driver (%s)", image->target);
    clp_list needs = {0};
    clp_list_split(&needs, image->needs, " ");
    bool ok = !needs.failed || clp_fail(reason, "out of memory");
    for (size_t i = 0; ok && i < needs.count; i++)
        ok = has_need(device, needs.items[i], reason);
    clp_list_free(&needs);
    return ok;
}
