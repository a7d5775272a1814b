/* Holds the macros that an image's program tested against what a device's queries say of them.
 *
 * Compiled code has taken one branch of each #if, so it stands for the source only where the driver
 * would take the same. The loader builds nothing to find out. It answers for the driver where
 * queries settle a macro, or the record of a GPU's vendor does, and otherwise the answer is
 * unknown. */
#include "device/device.h"
#include "os/os.h"
#include "source/build_options.h"
#include "source/macro_names.h"
#include "source/predefines.h"

#include <string.h>

/* What a driver makes of a name. */
typedef struct {
    enum { UNKNOWN, UNDEFINED, DEFINED } state;
    unsigned value; /* 0 where that is not known */
} answer;

/* For a macro that is 1 where it is defined. */
static answer one_if(bool is_defined)
{
    return (answer){is_defined ? DEFINED : UNDEFINED, 1};
}

/* The starts of the names whose macros drivers define exactly when the device lists them. For
 * others, such as cl_khr_int64, cl_khr_depth_images and cl_khr_icd, some driver departs from its
 * list. */
static const char *const AS_LISTED[] = {
    "cl_khr_fp64", "cl_khr_fp16", "cl_khr_byte_addressable_store", "cl_khr_3d_image_writes",
    "cl_khr_global_int32_", "cl_khr_local_int32_", "cl_khr_int64_", "cl_khr_subgroup_",
    "cl_intel_subgroups", "cl_amd_media_ops", "cl_nv_pragma_unroll",
    /* The features of OpenCL C 3.0. In earlier languages, drivers define them as they like. */
    "__opencl_c_fp64", "__opencl_c_int64", "__opencl_c_images", "__opencl_c_read_write_images",
    "__opencl_c_3d_image_writes", "__opencl_c_atomic_", "__opencl_c_generic_address_space",
    "__opencl_c_program_scope_global_variables", "__opencl_c_pipes", "__opencl_c_device_enqueue",
    "__opencl_c_subgroups", "__opencl_c_work_group_collective_functions"};
/* Vendors' extensions. One that is not listed has no macro, but one that is listed may lack it
 * too. */
static const char *const OF_VENDORS[] = {"cl_amd_",   "cl_arm_", "cl_img_",
                                         "cl_intel_", "cl_nv_",  "cl_qcom_"};

static answer of_extension(const clp_device *device, const char *name, const char *options)
{
    bool is_listed = clp_has_word(clp_buf_str(&device->extensions), name);
    bool is_feature_before_3 =
        clp_starts_with(name, "__opencl_c_") && !strstr(options, "-cl-std=CL3");
    bool is_known =
        clp_span_starts_any(clp_span_of(name), AS_LISTED, CLP_COUNT(AS_LISTED)) ||
        (!is_listed && clp_span_starts_any(clp_span_of(name), OF_VENDORS, CLP_COUNT(OF_VENDORS)));
    if (!is_known || is_feature_before_3 || (!is_listed && device->driver->defines_unlisted))
        return (answer){UNKNOWN, 0};
    return one_if(is_listed);
}

/* CL_VERSION_1_2 is 120, on a device of that version or later. Drivers differ on 3.1. */
static answer of_version(const clp_device *device, const char *digits)
{
    unsigned version = clp_number_after(digits, "") * 100 + clp_number_after(digits, "_") * 10;
    bool is_defined = strlen(digits) == 3 && version && version <= device->opencl && version <= 300;
    return (answer){is_defined ? DEFINED : UNKNOWN, version};
}

/* For a macro by which programs tell drivers or systems apart. A driver's mark is its alone. Its
 * gpu_macros are known to be missing only on a CPU, since another driver of that GPU may have
 * them. */
static answer of_mark(const clp_device *device, const char *name)
{
    for (size_t i = 0; i < CLP_DRIVER_COUNT; i++) {
        const clp_driver *driver = &CLP_DRIVERS[i];
        if (!driver->mark)
            continue;
        bool is_mark = clp_equal(driver->mark, name);
        if (!is_mark && !clp_has_word(driver->gpu_macros, name))
            continue;
        if (driver == device->driver)
            return (answer){DEFINED, 0};
        if (is_mark || !device->is_gpu)
            return (answer){UNDEFINED, 0};
    }
    return (answer){clp_has_word(CLP_OS_FOREIGN_MACROS, name) ? UNDEFINED : UNKNOWN, 0};
}

static answer answer_for(const clp_device *device, const char *name, const char *options)
{
    if (clp_equal(name, CLP_LANGUAGE_MACRO))
        return (answer){DEFINED, device->driver->defaults_to_own_version ? device->opencl : 120};
    if (clp_is_extension_name(clp_span_of(name)))
        return of_extension(device, name, options);
    if (clp_starts_with(name, "CL_VERSION_"))
        return of_version(device, clp_after(name, "CL_VERSION_"));
    if (clp_equal(name, "__OPENCL_VERSION__"))
        return (answer){DEFINED, device->opencl};
    if (clp_equal(name, "__IMAGE_SUPPORT__"))
        return one_if(device->has_images);
    if (clp_equal(name, "__ENDIAN_LITTLE__"))
        return one_if(device->is_little_endian);
    if (clp_equal(name, "__EMBEDDED_PROFILE__"))
        return one_if(device->is_embedded);
    return of_mark(device, name);
}

/* The language in which the driver would build the source. `is_named` says whether the load has
 * named it. */
typedef struct {
    unsigned version;
    bool is_named;
} language;

static language language_of(const clp_image *image, const clp_list *load_options)
{
    static const char option[] = "-cl-std=";
    const char *of_load = clp_list_value(load_options, option);
    if (of_load)
        return (language){clp_language_version(of_load), true};
    const char *of_image = strstr(image->options, option);
    return (language){of_image ? clp_language_version(of_image + strlen(option)) : 120, false};
}

/* For a GPU whose vendor has a record. */
static answer answer_for_gpu(const clp_device *device, const clp_predefines *vendor,
                             const clp_image *image, language given, const char *name)
{
    /* An image has 1.2 also where the command named no language. Its source would then be built in
     * the driver's own. */
    bool may_be_open = !given.is_named && given.version == 120;
    unsigned if_open = given.version;
    if (may_be_open && device->driver->defaults_to_own_version)
        if_open = device->opencl;
    if (clp_has_word(vendor->follow_language, name))
        return (answer){DEFINED, if_open};
    const char *listed = clp_buf_str(&device->extensions);
    clp_predefined state = clp_predefined_state(vendor, listed, given.version, name);
    if (state == CLP_UNSURE || state != clp_predefined_state(vendor, listed, if_open, name))
        return (answer){UNKNOWN, 0};
    if (state == CLP_NOT_RECORDED)
        return answer_for(device, name, image->options);
    return one_if(state == CLP_PREDEFINED);
}

static clp_macro_fit compare(const clp_tested *tested, answer given)
{
    uint64_t value;
    if (given.state == UNKNOWN)
        return CLP_MACROS_UNKNOWN;
    if (tested->is_defined != (given.state == DEFINED))
        return CLP_MACROS_DIFFER;
    /* Where the macro's text is the version's macro, that one has a line of its own. */
    if (!tested->value || (given.value && clp_equal(tested->value, "__OPENCL_VERSION__")))
        return CLP_MACROS_MATCH;
    if (!given.value || !clp_parse_count(tested->value, &value))
        return CLP_MACROS_UNKNOWN;
    return value == given.value ? CLP_MACROS_MATCH : CLP_MACROS_DIFFER;
}

clp_macro_fit clp_device_macro_fit(const clp_device *device, const clp_image *image,
                                   const clp_list *load_options, clp_buf *name)
{
    if (!*image->tested || (*image->asked && clp_equal(image->asked, device->dialect.hex)))
        return CLP_MACROS_MATCH; /* it tested none, or this very driver gave the answers */
    clp_list lines = {0};
    clp_list_split(&lines, image->tested, "\n");
    const clp_predefines *vendor = clp_predefines_of(clp_default_forms(clp_buf_str(&device->arch)));
    language of_source = language_of(image, load_options);
    clp_macro_fit worst = lines.failed ? CLP_MACROS_DIFFER : CLP_MACROS_MATCH;
    for (size_t i = 0; i < lines.count; i++) {
        clp_tested tested = clp_tested_read(lines.items[i]);
        if (clp_equal(tested.name, CLP_LANGUAGE_MACRO) && of_source.is_named)
            continue; /* the options have been compared */
        answer given = vendor ? answer_for_gpu(device, vendor, image, of_source, tested.name)
                              : answer_for(device, tested.name, image->options);
        clp_macro_fit fit = compare(&tested, given);
        if (fit > worst) {
            worst = fit;
            clp_buf_truncate(name, 0);
            clp_buf_puts(name, tested.name);
        }
    }
    clp_list_free(&lines);
    return worst;
}
