#include "load/policy.h"

#include "os/os.h"

bool clp_policy_shares_launches(const clp_driver *driver)
{
    const char *own_cache = driver->own_cache_switch ? clp_os_env(driver->own_cache_switch) : NULL;
    return !own_cache || !clp_equal(own_cache, "0");
}

bool clp_policy_saves(clp_lookup *lookup, cl_program program, clp_save_time when)
{
    const clp_driver *driver = lookup->driver;
    if (!lookup->is_usable)
        return false;
    if (CLP_FORMS[lookup->form]->is_device_code)
        return clp_fail(&lookup->why_unsaved, "it is the driver's own code already");
    if (driver->why_never_saved)
        return clp_fail(&lookup->why_unsaved, "%s", driver->why_never_saved);
    if (!driver->most_kernels_to_save)
        return true;
    /* With the driver's own cache off, only an entry keeps what the launches compiled. */
    if (when == CLP_AFTER_LAUNCHES && !clp_policy_shares_launches(driver))
        return true;
    size_t kernels = 0;
    clp_cl->clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
    if (kernels > driver->most_kernels_to_save)
        return clp_fail(&lookup->why_unsaved, "%s would compile all %zu kernels for that",
                        driver->title, kernels);
    return true;
}
