#include "launch/promises.h"

#include <inttypes.h>

/* The N of --assume=aligned=N or of --assume=KERNEL:aligned=N. It is 0 for any other flag. */
static uint64_t promised_by(const char *flag, const char *kernel)
{
    const char *fact = clp_after(flag, "--assume=");
    if (!fact)
        return 0;
    const char *after_name = clp_after(fact, kernel);
    if (after_name && *after_name == ':')
        fact = after_name + 1;
    const char *number = clp_after(fact, "aligned=");
    uint64_t bytes = 0;
    return number && clp_parse_count(number, &bytes) ? bytes : 0;
}

static bool has_argument_named(const clp_kernel *kernel, const char *name)
{
    for (size_t i = 0; i < kernel->argument_count; i++)
        if (clp_equal(kernel->arguments[i].name, name))
            return true;
    return false;
}

static exit_status check_buffer(const char *flag, uint64_t bytes, const clp_launch_argument *a,
                                size_t of_device)
{
    if (bytes > of_device)
        return fail(STATUS_BAD_USAGE,
                    "%s cannot be kept: the device starts its buffers only at multiples of %zu",
                    flag, of_device);
    if (a->shape.offset % bytes)
        return fail(STATUS_BAD_USAGE,
                    "%s cannot be kept: '%s' starts %" PRIu64 " bytes into another argument", flag,
                    clp_buf_str(&a->label), a->shape.offset);
    return STATUS_DONE;
}

exit_status check_promised_alignment(const clp_list *flags, const clp_kernel *kernel,
                                     const clp_launch *launch, const clp_device *device)
{
    if (!kernel || has_argument_named(kernel, "aligned")) /* the fact then gives its value */
        return STATUS_DONE;
    size_t of_device = clp_buffer_alignment(device->id);
    exit_status status = STATUS_DONE;
    for (size_t i = 0; i < flags->count; i++) {
        uint64_t bytes = promised_by(flags->items[i], kernel->name);
        for (size_t k = 0; bytes && !status && k < launch->count; k++)
            if (launch->arguments[k].shape.passing == CLP_BUFFER)
                status = check_buffer(flags->items[i], bytes, &launch->arguments[k], of_device);
    }
    return status;
}
