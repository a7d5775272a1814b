#include "source/predefines.h"

#include "source/macro_names.h"

#include <string.h>

/* The starts of the names that belong to CPUs, to their systems or to PoCL. */
static const char OF_CPUS[] = "__x86_64 __i386 __SSE __AVX __aarch64__ __arm__ __ARM_ __linux "
                              "__unix linux unix POCL_ LLVM_ CLANG_";
/* The starts of the only names with "CL_" in front that these drivers may have. */
static const char OF_OPENCL[] =
    "CL_VERSION_ CL_DEVICE_ CL_COMPLETE CL_QUEUED CL_RUNNING CL_SUBMITTED";

static bool starts_with_any(const char *name, const char *starts)
{
    while (*starts) {
        size_t length = strcspn(starts, " ");
        if (length && strncmp(name, starts, length) == 0)
            return true;
        starts += length + strspn(starts + length, " ");
    }
    return false;
}

const char *clp_predefines_in(const clp_predefines *vendor, unsigned language)
{
    if (language >= 300)
        return vendor->in_3_0;
    return language >= 200 ? vendor->in_2_0 : "";
}

/* Before OpenCL C 3.0, what a device lists says nothing of a feature's macro. In 2.0, drivers
 * define them as they like. In 1.x they define hardly any. */
static clp_predefined of_early_feature(const clp_predefines *vendor, unsigned language,
                                       const char *name)
{
    if (language >= 200 || starts_with_any(name, vendor->unsure))
        return CLP_UNSURE;
    return CLP_NOT_PREDEFINED;
}

static clp_predefined of_extension(const clp_predefines *vendor, const char *listed,
                                   const char *name)
{
    if (clp_has_word(listed, name))
        return vendor->defines_listed ? CLP_PREDEFINED : CLP_NOT_RECORDED;
    return starts_with_any(name, vendor->unsure) ? CLP_UNSURE : CLP_NOT_PREDEFINED;
}

clp_predefined clp_predefined_state(const clp_predefines *vendor, const char *listed,
                                    unsigned language, const char *name)
{
    if (clp_has_word(vendor->always, name) ||
        clp_has_word(clp_predefines_in(vendor, language), name))
        return CLP_PREDEFINED;
    if (starts_with_any(name, vendor->never) || starts_with_any(name, OF_CPUS))
        return CLP_NOT_PREDEFINED;
    if (clp_starts_with(name, "__opencl_c_") && language < 300)
        return of_early_feature(vendor, language, name);
    if (clp_is_extension_name(clp_span_of(name)))
        return of_extension(vendor, listed, name);
    if (clp_starts_with(name, "CL_") && !starts_with_any(name, OF_OPENCL))
        return CLP_NOT_PREDEFINED;
    return starts_with_any(name, vendor->unsure) ? CLP_UNSURE : CLP_NOT_RECORDED;
}
