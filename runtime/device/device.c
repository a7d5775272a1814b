#include "device/device.h"

#include <stdlib.h>
#include <string.h>

/* Adds the features of OpenCL C to the extensions. Before 3.0 there is no query, and 2.x has these
 * always. */
static void query_features(clp_device *device)
{
    if (device->opencl < 300) {
        if (device->opencl >= 200)
            clp_buf_puts(&device->extensions, " __opencl_c_generic_address_space __opencl_c_pipes "
                                              "__opencl_c_device_enqueue "
                                              "__opencl_c_work_group_collective_functions");
        return;
    }
    size_t size = 0;
    if (clp_cl->clGetDeviceInfo(device->id, CL_DEVICE_OPENCL_C_FEATURES, 0, NULL, &size))
        return;
    cl_name_version *features = clp_zalloc(size, 1);
    if (!features) {
        device->extensions.failed = true;
        return;
    }
    cl_int error =
        clp_cl->clGetDeviceInfo(device->id, CL_DEVICE_OPENCL_C_FEATURES, size, features, NULL);
    for (size_t i = 0; !error && i < size / sizeof *features; i++)
        clp_buf_printf(&device->extensions, " %.*s", CL_NAME_VERSION_MAX_NAME_SIZE,
                       features[i].name);
    free(features);
}

int clp_highest_spirv(const char *il_versions)
{
    static const char prefix[] = "SPIR-V_1.";
    int highest = -1;
    for (const char *at = strstr(il_versions, prefix); at; at = strstr(at + 1, prefix)) {
        int minor = (int)clp_number_after(at, ".");
        if (minor > highest)
            highest = minor;
    }
    return highest;
}

static void query_strings(clp_device *device)
{
    clp_device_string(device->id, CL_DEVICE_NAME, &device->name);
    clp_device_string(device->id, CL_DEVICE_VENDOR, &device->vendor);
    clp_device_string(device->id, CL_DEVICE_VERSION, &device->version);
    clp_device_string(device->id, CL_DRIVER_VERSION, &device->driver_version);
    clp_device_string(device->id, CL_DEVICE_EXTENSIONS, &device->extensions);
    clp_platform_string(device->platform, CL_PLATFORM_NAME, &device->platform_name);
    clp_platform_string(device->platform, CL_PLATFORM_VERSION, &device->platform_version);
}

void clp_device_identify(clp_device *device)
{
    clp_buf_printf(&device->identity, "%s; %s; %s; %s; %s", clp_buf_str(&device->name),
                   clp_buf_str(&device->driver_version), clp_buf_str(&device->version),
                   clp_buf_str(&device->platform_name), clp_buf_str(&device->platform_version));
    const char *version = clp_buf_str(&device->version);
    device->opencl =
        clp_number_after(version, "OpenCL ") * 100 + clp_number_after(version, ".") * 10;
    device->driver = clp_driver_of(clp_buf_str(&device->platform_name));
    device->llvm = clp_number_after(clp_buf_str(&device->platform_version), "LLVM ");
}

static bool is_embedded(const clp_device *device)
{
    if (device->driver->crashes_on_profile)
        return false;
    char profile[sizeof "EMBEDDED_PROFILE"] = "";
    clp_cl->clGetDeviceInfo(device->id, CL_DEVICE_PROFILE, sizeof profile, profile, NULL);
    return clp_starts_with(profile, "EMBEDDED");
}

static clp_digest dialect_of(const clp_device *device)
{
    const clp_digest parts[] = {clp_device_digest(device),
                                clp_digest_of(clp_buf_span(&device->extensions))};
    return clp_digest_of((clp_span){(const char *)parts, sizeof parts});
}

cl_int clp_device_query(cl_device_id id, clp_device *device)
{
    *device = (clp_device){.id = id, .driver = clp_driver_of(""), .spirv = -1};
    cl_int error = clp_cl->clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                                           &device->platform, NULL);
    if (error)
        return error;
    query_strings(device);
    clp_device_identify(device);
    device->address_bits = clp_device_number(id, CL_DEVICE_ADDRESS_BITS);
    device->vector_bits = 32 * clp_device_number(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    device->is_gpu = clp_device_is_gpu(id);
    device->is_little_endian = clp_device_number(id, CL_DEVICE_ENDIAN_LITTLE);
    device->is_embedded = is_embedded(device);
    device->has_images = clp_device_number(id, CL_DEVICE_IMAGE_SUPPORT);
    if (device->opencl >= 210 ||
        clp_has_word(clp_buf_str(&device->extensions), "cl_khr_il_program"))
        clp_device_string(id, CL_DEVICE_IL_VERSION, &device->il_versions);
    device->spirv = clp_highest_spirv(clp_buf_str(&device->il_versions));
    if (device->driver->query_arch)
        device->driver->query_arch(id, &device->arch);
    query_features(device);
    device->dialect = dialect_of(device);
    bool failed = device->name.failed || device->version.failed || device->driver_version.failed ||
                  device->platform_name.failed || device->platform_version.failed ||
                  device->extensions.failed || device->il_versions.failed ||
                  device->identity.failed || device->arch.failed;
    return failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

void clp_device_free(clp_device *device)
{
    clp_buf *texts[] = {&device->name,          &device->vendor,
                        &device->version,       &device->driver_version,
                        &device->platform_name, &device->platform_version,
                        &device->extensions,    &device->il_versions,
                        &device->identity,      &device->arch};
    for (size_t i = 0; i < CLP_COUNT(texts); i++)
        clp_buf_free(texts[i]);
}

clp_digest clp_device_digest(const clp_device *device)
{
    return clp_digest_of(clp_buf_span(&device->identity));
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

clp_form_set clp_device_compiled_forms(const clp_device *device)
{
    clp_form_set forms = 0;
    FOR_FORMS (form, clp_forms_made_alone())
        if (clp_device_takes(device, form))
            forms |= CLP_FORM_BIT(form);
    return forms;
}

clp_form clp_device_best_form(const clp_device *device)
{
    return clp_form_after(clp_device_compiled_forms(device) | CLP_FORM_BIT(CLP_SOURCE), 0);
}
