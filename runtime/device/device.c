#include "device/device.h"

#include <stdlib.h>
#include <string.h>

static void query_features(clp_device *device)
{
    size_t size = 0;
    if (device->opencl < 300) {
        if (device->opencl >= 200)
            clp_buf_puts(&device->extensions, " __opencl_c_generic_address_space __opencl_c_pipes "
                                              "__opencl_c_device_enqueue "
                                              "__opencl_c_work_group_collective_functions");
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

static int highest_spirv(const char *il_versions)
{
    int highest = -1;
    for (const char *at = il_versions; (at = strstr(at, "SPIR-V_1.")); at++)
        if ((int)clp_number_after(at, ".") > highest)
            highest = (int)clp_number_after(at, ".");
    return highest;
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

bool clp_device_is_embedded(const clp_device *device)
{
    char profile[sizeof "EMBEDDED_PROFILE"] = "";
    clp_cl->clGetDeviceInfo(device->id, CL_DEVICE_PROFILE, sizeof profile, profile, NULL);
    return clp_starts_with(profile, "EMBEDDED");
}

cl_int clp_device_query(cl_device_id id, clp_device *d)
{
    *d = (clp_device){.id = id, .driver = clp_driver_of(""), .spirv = -1};
    cl_int error =
        clp_cl->clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &d->platform, NULL);
    if (error)
        return error;
    query_strings(d);
    const char *version = clp_buf_str(&d->version);
    d->opencl = clp_number_after(version, "OpenCL ") * 100 + clp_number_after(version, ".") * 10;
    d->driver = clp_driver_of(clp_buf_str(&d->platform_name));
    d->llvm = clp_number_after(clp_buf_str(&d->platform_version), "LLVM ");
    d->address_bits = clp_device_number(id, CL_DEVICE_ADDRESS_BITS);
    d->vector_bits = 32 * clp_device_number(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    d->is_gpu = clp_device_is_gpu(id);
    d->has_images = clp_device_number(id, CL_DEVICE_IMAGE_SUPPORT);
    if (d->opencl >= 210 || clp_has_word(clp_buf_str(&d->extensions), "cl_khr_il_program"))
        clp_device_string(id, CL_DEVICE_IL_VERSION, &d->il_versions);
    d->spirv = highest_spirv(clp_buf_str(&d->il_versions));
    if (d->driver->query_arch)
        d->driver->query_arch(id, &d->arch);
    query_features(d);
    bool failed = d->name.failed || d->version.failed || d->driver_version.failed ||
                  d->platform_name.failed || d->platform_version.failed || d->extensions.failed ||
                  d->il_versions.failed || d->identity.failed || d->arch.failed;
    return failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

void clp_device_free(clp_device *d)
{
    clp_buf *texts[] = {&d->name,          &d->vendor,
                        &d->version,       &d->driver_version,
                        &d->platform_name, &d->platform_version,
                        &d->extensions,    &d->il_versions,
                        &d->identity,      &d->arch};
    for (size_t i = 0; i < CLP_COUNT(texts); i++)
        clp_buf_free(texts[i]);
}

clp_digest clp_device_digest(const clp_device *device)
{
    return clp_digest_of(clp_buf_span(&device->identity));
}

clp_digest clp_device_dialect(const clp_device *device)
{
    const clp_digest parts[] = {clp_device_digest(device),
                                clp_digest_of(clp_buf_span(&device->extensions))};
    return clp_digest_of((clp_span){(const char *)parts, sizeof parts});
}

void clp_device_title(const clp_device *device, clp_buf *out)
{
    clp_buf_printf(out, "%s (%s %s)", clp_buf_str(&device->name),
                   clp_buf_str(&device->platform_name), clp_buf_str(&device->driver_version));
}

bool clp_device_takes(const clp_device *device, clp_form form)
{
    if (device->driver->unread_forms & CLP_FORM_BIT(form))
        return false;
    return !CLP_FORMS[form]->is_taken_by || CLP_FORMS[form]->is_taken_by(device);
}

clp_form clp_device_best_form(const clp_device *device)
{
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (!CLP_FORMS[form]->needs_tool && clp_device_takes(device, form))
            return form;
    return CLP_SOURCE;
}
