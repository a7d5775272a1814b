/* When saving pays, for each driver. docs/cache.md has the reasons. */
#include "cache/ticket.h"
#include "os/os.h"

enum { MOST_POCL_KERNELS = 2 };

bool clp_policy_freezes(const clp_ticket *ticket)
{
    return clp_equal(ticket->driver, "pocl");
}

bool clp_policy_shares_launches(void)
{
    const char *own_cache = clp_os_env("POCL_KERNEL_CACHE");
    return !own_cache || !clp_equal(own_cache, "0");
}

bool clp_policy_saves(clp_ticket *ticket, cl_program program, bool is_late)
{
    size_t kernels = 0;
    if (!ticket->is_usable)
        return false;
    if (ticket->form < CLP_SPIRV)
        return clp_fail(&ticket->why, "; not saved: it is the driver's own code already");
    if (clp_equal(ticket->driver, "mesa"))
        return clp_fail(&ticket->why, "; not saved: this driver's binaries load no faster");
    if (!clp_equal(ticket->driver, "pocl") || (is_late && !clp_policy_shares_launches()))
        return true;
    clp_cl->clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
    return kernels <= MOST_POCL_KERNELS ||
           clp_fail(&ticket->why, "; not saved: PoCL would compile all %zu kernels for that",
                    kernels);
}
