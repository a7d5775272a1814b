#include "layer/programs/waiting_saves.h"

#include "layer/common/summary.h"
#include "load/policy.h"
#include "os/os.h"

/* The part of the application's time that costly saves may take. */
#define SHARE_FOR_SAVING 0.05
/* A kernel is guessed to compile in the time of its program's build, and in no less than this. */
#define LEAST_SECONDS_A_KERNEL 0.25

static clp_mutex clock_lock; /* for the two below */
static double start_time, seconds_saving;

void layer_start_clock(void)
{
    clp_os_lock(&clock_lock);
    if (start_time <= 0)
        start_time = clp_os_seconds();
    clp_os_unlock(&clock_lock);
}

/* Where the driver compiles every kernel to give a binary, and has a cache of its own, a save is
 * slow and a hit gains little. So those saves get a share of the time that the application has
 * run. */
static bool can_afford_save(const layer_build *build, cl_program program)
{
    const clp_driver *driver = build->lookup.driver;
    bool is_rationed = driver->most_kernels_to_save && clp_policy_shares_launches(driver);
    if (!is_rationed || build->has_given_binary)
        return true;
    size_t kernels = 0;
    clp_cl->clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
    double seconds_a_kernel = LEAST_SECONDS_A_KERNEL;
    if (build->lookup.build_seconds > seconds_a_kernel)
        seconds_a_kernel = build->lookup.build_seconds;
    clp_os_lock(&clock_lock);
    double allowed = (clp_os_seconds() - start_time) * SHARE_FOR_SAVING - seconds_saving;
    clp_os_unlock(&clock_lock);
    return (double)kernels * seconds_a_kernel <= allowed;
}

void layer_save_if_waiting(layer_build *build, cl_program native)
{
    if (!build->saves_after_launches)
        return;
    CLP_ASSERT(!build->part_type); /* a part has no launches to wait for */
    cl_program program = build->built ? build->built : native;
    double start = clp_os_seconds();
    if (clp_policy_saves(&build->lookup, program, CLP_AFTER_LAUNCHES) &&
        can_afford_save(build, program)) {
        clp_lookup_save(&build->lookup, program, CLP_AFTER_LAUNCHES);
        double seconds = clp_os_seconds() - start;
        clp_os_lock(&clock_lock);
        seconds_saving += seconds;
        clp_os_unlock(&clock_lock);
        layer_count("save", -seconds);
    }
    build->saves_after_launches = false;
}
