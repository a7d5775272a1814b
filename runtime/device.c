#include "device.h"

#include "base/os.h"

#include <stdlib.h>
#include <string.h>

static unsigned number_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    return at ? (unsigned)strtoul(at + strlen(label), NULL, 10) : 0;
}

static void query_features(clp_device *device)
{
    size_t size = 0;
    if (device->opencl < 300) {
        if (device->opencl >= 200)
            clp_buf_puts(&device->extensions, " __opencl_c_generic_address_space __opencl_c_pipes "
                                              "__opencl_c_device_enqueue");
        return;
    }
    if (clp_cl->clGetDeviceInfo(device->id, CL_DEVICE_OPENCL_C_FEATURES, 0, NULL, &size))
        return;
    cl_name_version *features = clp_zalloc(size, 1);
    device->extensions.failed |= !features;
    if (features &&
        !clp_cl->clGetDeviceInfo(device->id, CL_DEVICE_OPENCL_C_FEATURES, size, features, NULL))
        for (size_t i = 0; i < size / sizeof *features; i++)
            clp_buf_printf(&device->extensions, " %.*s", CL_NAME_VERSION_MAX_NAME_SIZE,
                           features[i].name);
    free(features);
}

static const char *driver_of(const clp_device *device)
{
    static const char *const names[][2] = {{"Portable Computing Language", "pocl"},
                                           {"Intel", "intel"},
                                           {"NVIDIA", "nvidia"},
                                           {"AMD Accelerated", "amd"},
                                           {"rusticl", "mesa"},
                                           {"Clover", "mesa"}};
    for (size_t i = 0; i < CLP_COUNT(names); i++)
        if (clp_starts_with(clp_buf_str(&device->platform_name), names[i][0]))
            return names[i][1];
    return "";
}

static unsigned query_uint(const clp_device *device, cl_device_info what)
{
    cl_uint value = 0;
    return clp_cl->clGetDeviceInfo(device->id, what, sizeof value, &value, NULL) ? 0 : value;
}

static void query_strings(clp_device *d)
{
    clp_device_string(d->id, CL_DEVICE_NAME, &d->name);
    clp_device_string(d->id, CL_DEVICE_VENDOR, &d->vendor);
    clp_device_string(d->id, CL_DEVICE_VERSION, &d->version);
    clp_device_string(d->id, CL_DRIVER_VERSION, &d->driver_version);
    clp_device_string(d->id, CL_DEVICE_EXTENSIONS, &d->extensions);
    clp_platform_string(d->platform, CL_PLATFORM_NAME, &d->platform_name);
    clp_platform_string(d->platform, CL_PLATFORM_VERSION, &d->platform_version);
    clp_buf_printf(&d->identity, "%s; %s; %s; %s; %s", clp_buf_str(&d->name),
                   clp_buf_str(&d->driver_version), clp_buf_str(&d->version),
                   clp_buf_str(&d->platform_name), clp_buf_str(&d->platform_version));
}

cl_int clp_device_query(cl_device_id id, clp_device *d)
{
    *d = (clp_device){.id = id, .driver = ""};
    cl_int error =
        clp_cl->clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &d->platform, NULL);
    if (error)
        return error;
    query_strings(d);
    const char *version = clp_buf_str(&d->version);
    d->opencl = number_after(version, "OpenCL ") * 100 + number_after(version, ".") * 10;
    d->driver = driver_of(d);
    d->llvm = number_after(clp_buf_str(&d->platform_version), "LLVM ");
    d->address_bits = query_uint(d, CL_DEVICE_ADDRESS_BITS);
    d->has_images = query_uint(d, CL_DEVICE_IMAGE_SUPPORT);
    if (d->opencl >= 210 || clp_has_word(clp_buf_str(&d->extensions), "cl_khr_il_program"))
        clp_device_string(id, CL_DEVICE_IL_VERSION, &d->il_versions);
    if (clp_equal(d->driver, "nvidia"))
        d->sm = query_uint(d, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) * 10 +
                query_uint(d, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    query_features(d);
    bool failed = d->name.failed || d->version.failed || d->driver_version.failed ||
                  d->platform_name.failed || d->platform_version.failed || d->extensions.failed ||
                  d->il_versions.failed || d->identity.failed;
    return failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

void clp_device_free(clp_device *d)
{
    clp_buf *texts[] = {&d->name,           &d->vendor,        &d->version,
                        &d->driver_version, &d->platform_name, &d->platform_version,
                        &d->extensions,     &d->il_versions,   &d->identity};
    for (size_t i = 0; i < CLP_COUNT(texts); i++)
        clp_buf_free(texts[i]);
}

int clp_device_spirv(const clp_device *device)
{
    int highest = -1;
    for (const char *at = clp_buf_str(&device->il_versions); (at = strstr(at, "SPIR-V_1.")); at++)
        if ((int)number_after(at, ".") > highest)
            highest = (int)number_after(at, ".");
    return highest;
}

bool clp_device_takes(const clp_device *device, clp_form form)
{
    switch (form) {
    case CLP_SPIRV:
        return clp_device_spirv(device) >= 0;
    case CLP_SPIR:
        return clp_has_word(clp_buf_str(&device->extensions), "cl_khr_spir");
    case CLP_PTX:
    case CLP_CUBIN:
        return device->sm != 0;
    default:
        return true;
    }
}

clp_form clp_device_best_form(const clp_device *device)
{
    clp_form form = CLP_PTX;
    while (!clp_device_takes(device, form))
        form++;
    return form;
}

static bool has_need(const clp_device *device, const char *need, clp_buf *reason)
{
    const char *rest;
    if ((rest = clp_after(need, "addr")))
        return number_after(need, "addr") == device->address_bits ||
               clp_fail(reason, "it has %s-bit addresses and the device %u; compile with -m%u",
                        rest, device->address_bits, device->address_bits);
    if ((rest = clp_after(need, "spirv")))
        return (clp_starts_with(rest, "1.") &&
                (int)number_after(rest, ".") <= clp_device_spirv(device)) ||
               clp_fail(reason, "it is SPIR-V %s, and the device loads up to 1.%d", rest,
                        clp_device_spirv(device));
    if ((rest = clp_after(need, "llvm")))
        return !device->llvm || number_after(need, "llvm") <= device->llvm ||
               clp_fail(reason, "it is bitcode of LLVM %s, and the driver reads up to LLVM %u",
                        rest, device->llvm);
    if ((rest = clp_after(need, "driver:")))
        return clp_equal(rest, device->driver) ||
               clp_fail(reason, "it is a binary of another driver (%s)", rest);
    if ((rest = clp_after(need, "ptx-sm")))
        return number_after(need, "sm") <= device->sm ||
               clp_fail(reason, "it needs sm_%s, and the device is sm_%u", rest, device->sm);
    if ((rest = clp_after(need, "cubin-sm")))
        return number_after(need, "sm") == device->sm ||
               clp_fail(reason, "it is for sm_%s, and the device is sm_%u", rest, device->sm);
    bool is_pocl = clp_equal(device->driver, "pocl");
    if ((rest = clp_after(need, "builtin:")))
        return !is_pocl || clp_fail(reason,
                                    "it calls %s, which PoCL cannot link from SPIR; give it "
                                    "a bundle that holds the source",
                                    rest);
    if ((rest = clp_after(need, "builtin-vector:")))
        return !is_pocl ||
               number_after(need, ":") <=
                   32 * query_uint(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) ||
               clp_fail(reason,
                        "it passes %s-bit vectors to builtins, which PoCL gets wrong from "
                        "SPIR on this CPU",
                        rest);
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
