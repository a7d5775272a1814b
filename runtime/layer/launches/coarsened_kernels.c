#include "layer/launches/coarsened_kernels.h"

#include "layer/common/summary.h"

bool layer_is_coarsened(const clp_bundle *bundle)
{
    for (size_t i = 0; i < bundle->count; i++)
        if (clp_has_word(bundle->images[i].needs, CLP_DIVIDED_NEED))
            return true;
    return false;
}

/* A copy lives in a program of its own, and so would not share the application's variables. */
static bool can_be_copy(const clp_kernel *kernel)
{
    size_t factors[3];
    return clp_kernel_coarsening(kernel, factors) && clp_has_word(kernel->effects, CLP_KNOWN) &&
           !clp_has_word(kernel->effects, CLP_HAS_STATE);
}

static clp_passing passing_of(const clp_argument *argument)
{
    if (clp_equal(argument->base_type, "sampler_t"))
        return CLP_SAMPLER;
    if (clp_equal(argument->space, "local"))
        return CLP_LOCAL;
    return clp_equal(argument->space, "private") ? CLP_VALUE : CLP_BUFFER;
}

/* The guard holds nothing steady, so the copy takes every launch that it can divide. */
static void describe_copy(const clp_kernel *kernel, clp_copy *copy)
{
    copy->change = clp_launch_change_for(kernel, (size_t[3]){0});
    copy->guard.needs_group = clp_kernel_may_tell_group(kernel);
    for (size_t i = 0; i < kernel->argument_count; i++) {
        clp_shape shape = {.passing = passing_of(&kernel->arguments[i])};
        clp_launch_add(&copy->guard.launch, shape, (clp_span){0});
    }
}

/* The signatures are those of the first device's image, and another kind of device may have got an
 * image with other factors. */
static void add_like_devices(const clp_load *load, clp_buf *devices)
{
    clp_span first = clp_buf_span(&load->devices[0].identity);
    for (size_t i = 0; i < load->device_count; i++)
        if (clp_span_equal(clp_buf_span(&load->devices[i].identity), first))
            clp_buf_add(devices, &load->ids[i], sizeof(cl_device_id));
}

/* NULL when memory runs out. */
static layer_tuned_kernel *new_result(const clp_load *load, cl_program program,
                                      const clp_kernel *kernel)
{
    layer_tuned_kernel *result = clp_zalloc(1, sizeof *result);
    if (!result)
        return NULL;
    clp_buf_puts(&result->file, kernel->name);
    result->tuned.kernel = clp_buf_span(&result->file);
    add_like_devices(load, &result->devices);
    result->programs = clp_zalloc(1, sizeof(cl_program));
    clp_copy *copy = clp_tuned_add(&result->tuned);
    if (copy)
        describe_copy(kernel, copy);
    if (!copy || copy->guard.launch.failed || !result->programs || result->file.failed ||
        result->devices.failed) {
        layer_free_tuned_kernels(result);
        return NULL;
    }
    clp_cl->clRetainProgram(program);
    result->programs[0] = program;
    return result;
}

void layer_add_coarsened_kernels(const clp_load *load, cl_program program,
                                 layer_tuned_kernel **list)
{
    if (load->image >= load->bundle.count)
        return;
    while (*list)
        list = &(*list)->next;
    clp_signatures all;
    clp_signatures_read(load->bundle.images[load->image].kernels, &all);
    for (size_t i = 0; i < all.count; i++) {
        if (can_be_copy(&all.kernels[i]))
            *list = new_result(load, program, &all.kernels[i]);
        if (*list) {
            layer_count("coarsened", 0);
            list = &(*list)->next;
        }
    }
    clp_signatures_free(&all);
}
