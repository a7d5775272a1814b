#include "tune/trials/bench.h"

#include "launch/promises.h"
#include "launch/sizes.h"
#include "os/os.h"
#include "tune/trials/stir.h"

#include <clpipe/clpipe.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Launches of one range whose recorded times differ by less than this share do the same work. */
#define SAME_WORK_SHARE 0.25

/* How many of the application's launches the sample stands for. */
static double launches_of(const clp_sample *s)
{
    return fmax((double)s->tally.count, 1);
}

static bool is_same_work(const clp_sample *a, const clp_sample *b)
{
    double time_a = (double)a->tally.nanoseconds / launches_of(a);
    double time_b = (double)b->tally.nanoseconds / launches_of(b);
    return clp_range_agreement(&a->launch.range, &b->launch.range) == CLP_STEADY_RANGE &&
           fabs(time_a - time_b) <= SAME_WORK_SHARE * time_a;
}

/* Which launch is timed for number `index`: an earlier one that does the same work, or itself. */
static size_t timed_for(const bench *b, size_t index)
{
    const clp_sample *samples = b->work->kernel.samples;
    for (size_t i = 0; i < index; i++)
        if (b->launches[i].weight > 0 && is_same_work(&samples[i], &samples[index]))
            return i;
    return index;
}

static void set_weights(bench *b)
{
    const clp_recorded *kernel = &b->work->kernel;
    double total = 0;
    for (size_t i = 0; i < kernel->count; i++)
        total += launches_of(&kernel->samples[i]);
    for (size_t i = 0; i < kernel->count; i++)
        b->launches[timed_for(b, i)].weight += launches_of(&kernel->samples[i]) / total;
}

exit_status bench_open(const experiment *e, const device_session *session, workload *w,
                       const char *signatures, bench *b)
{
    double start = clp_os_seconds();
    *b = (bench){.experiment = e, .session = session, .work = w};
    b->launches = clp_zalloc(w->kernel.count, sizeof *b->launches);
    /* The runner may have been forked before the command fitted its own workload. */
    clp_signatures all;
    clp_signatures_read(signatures, &all);
    exit_status status = workload_fit(w, clp_signatures_find(&all, w->kernel.name.data));
    clp_signatures_free(&all);
    if (!status)
        status = workload_load(w, w->kernel.count);
    for (size_t i = 0; !status && i < w->kernel.count; i++)
        status = launcher_open(session, &w->kernel.samples[i].launch, &b->launches[i].launcher);
    set_weights(b);
    b->open_seconds = clp_os_seconds() - start;
    return status;
}

size_t bench_size(const bench *b)
{
    size_t size = b->stirred.memory.size;
    for (size_t i = 0; b->work && i < b->work->kernel.count; i++) {
        const clp_launch *launch = &b->work->kernel.samples[i].launch;
        for (size_t k = 0; k < launch->block_count; k++)
            size += launch->blocks[k].data.size;
    }
    return size;
}

static void free_built(const bench *b, built_candidate *built)
{
    if (built->kernel)
        clp_cl->clReleaseKernel(built->kernel);
    if (built->program)
        clp_cl->clReleaseProgram(built->program);
    for (size_t i = 0; i < b->work->kernel.count; i++)
        clp_launch_free(&built->launches[i]);
    free(built->launches);
    free(built);
}

static void close_launch(bench_launch *launch)
{
    launcher_close(&launch->launcher);
    clp_buf_free(&launch->expected);
}

void bench_close(bench *b)
{
    if (!b->work)
        return;
    while (b->built) {
        built_candidate *next = b->built->next;
        free_built(b, b->built);
        b->built = next;
    }
    for (size_t i = 0; i < b->work->kernel.count; i++)
        close_launch(&b->launches[i]);
    free(b->launches);
    close_launch(&b->stirred.on_device);
    clp_launch_free(&b->stirred.launch);
    clp_buf_free(&b->stirred.memory);
    clp_buf_free(&b->output);
    workload_unload(b->work);
    *b = (bench){0};
}

/* A candidate's first build is timed, so only later ones may use clpipe's cache. Even those do not
 * on a driver that compiles every kernel when it is asked for a binary to save. */
static bool may_use_cache(const bench *b, const candidate *c)
{
    return c->outcome != UNTRIED && !b->session->device->driver->most_kernels_to_save;
}

static exit_status make_kernel(const bench *b, const candidate *c, built_candidate *built)
{
    clp_buf build_options = {0};
    clpipe_options load = {.struct_size = sizeof load,
                           .cache_folder = b->experiment->folder.data,
                           .cache = may_use_cache(b, c) ? CLPIPE_CACHE_DEFAULT : CLPIPE_CACHE_OFF};
    if (c->is_drivers) {
        workload_format_options(b->work, b->experiment->options, &c->pipeline, &build_options);
        load.path = b->work->path.data;
        load.build_options = build_options.data;
    } else {
        load.data = c->bundle.data;
        load.size = c->bundle.size;
    }
    built->program = clpipe_load(b->session->context, &load, NULL, NULL);
    clp_buf_free(&build_options);
    if (!built->program)
        return fail(STATUS_BAD_INPUT, "%s", clpipe_last_error());
    cl_int error;
    built->kernel = clp_cl->clCreateKernel(built->program, b->work->kernel.name.data, &error);
    return check_cl(error, "clCreateKernel");
}

static exit_status check_promises(const bench *b, const candidate *c, const clp_kernel *kernel,
                                  const clp_launch *launch)
{
    const clp_device *device = b->session->device;
    exit_status status =
        check_promised_alignment(&b->experiment->options->code.flags, kernel, launch, device);
    return status ? status : check_promised_alignment(&c->pipeline, kernel, launch, device);
}

/* A launch that names no group size gets the one that the kernel requires, if there is one. */
static exit_status size_launches(const bench *b, const candidate *c, built_candidate *built)
{
    size_t required[3] = {0};
    clp_cl->clGetKernelWorkGroupInfo(built->kernel, b->session->device->id,
                                     CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required,
                                     NULL);
    clp_signatures all;
    const clp_kernel *signature = candidate_signature(c, b->work->kernel.name.data, &all);
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < b->work->kernel.count; i++) {
        clp_launch *launch = &built->launches[i];
        clp_launch_copy(&b->work->kernel.samples[i].launch, launch);
        status = workload_size(b->work, b->experiment->options, &c->pipeline, launch);
        if (!launch->range.local[0])
            memcpy(launch->range.local, required, sizeof required);
        if (!status)
            status = range_of_build(&launch->range, c->change.group, signature);
        if (!status)
            status = check_promises(b, c, signature, launch);
    }
    clp_signatures_free(&all);
    return status;
}

exit_status bench_build(bench *b, const candidate *c, built_candidate **out)
{
    for (built_candidate *known = b->built; known; known = known->next) {
        if (clp_equal(known->identity.hex, c->identity.hex)) {
            *out = known;
            return STATUS_DONE;
        }
    }
    built_candidate *built = clp_zalloc(1, sizeof *built);
    built->identity = c->identity;
    built->launches = clp_zalloc(b->work->kernel.count, sizeof *built->launches);
    double start = clp_os_seconds();
    exit_status status = make_kernel(b, c, built);
    built->build_seconds = clp_os_seconds() - start;
    if (!status)
        status = size_launches(b, c, built);
    if (status) {
        free_built(b, built);
        return status;
    }
    built->next = b->built;
    b->built = built;
    *out = built;
    return STATUS_DONE;
}

/* Runs the kernel on the launch's memory with the sizes of `sized`, and adds to its mean time. */
static exit_status run(bench *b, built_candidate *built, bench_launch *launch,
                       const clp_launch *sized)
{
    double seconds = 0;
    exit_status status = launcher_run(&launch->launcher, built->kernel, sized, &seconds);
    b->is_running = status == STATUS_BAD_INPUT; /* any other failure came before the launch */
    built->seconds += launch->weight * seconds;
    return status;
}

static exit_status keep_as_expected(bench_launch *launch)
{
    const clp_launch *given = launch->launcher.launch;
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < given->count; i++)
        if (given->arguments[i].is_output)
            status = launcher_read(&launch->launcher, i, &launch->expected);
    launch->has_expected = !status;
    return status;
}

/* Holds the outputs of the last run against the right ones. */
static exit_status compare(bench *b, bench_launch *launch, deviation *found, clp_buf *difference)
{
    if (!launch->has_expected)
        return keep_as_expected(launch);
    const clp_launch *given = launch->launcher.launch;
    const char *expected = clp_buf_str(&launch->expected);
    exit_status status = STATUS_DONE;
    clp_buf *got = &b->output;
    for (size_t i = 0; !status && !difference->size && i < given->count; i++) {
        const clp_launch_argument *a = &given->arguments[i];
        if (!a->is_output)
            continue;
        clp_buf_truncate(got, 0);
        status = launcher_read(&launch->launcher, i, got);
        if (!status && memcmp(expected, clp_buf_str(got), got->size) != 0) {
            const char *before = given->blocks[a->shape.block].data.data + a->shape.offset;
            argument_memory memory = {before, expected, got->data};
            outputs_agree(a, memory, b->experiment->tolerance, found, difference);
        }
        expected += a->shape.size;
    }
    return status;
}

exit_status bench_check(bench *b, built_candidate *built, clp_buf *difference)
{
    exit_status status = STATUS_DONE;
    built->seconds = 0;
    for (size_t i = 0; !status && !difference->size && i < b->work->kernel.count; i++) {
        status = run(b, built, &b->launches[i], &built->launches[i]);
        if (!status)
            status = compare(b, &b->launches[i], &built->deviation, difference);
    }
    return status;
}

exit_status bench_check_stirred(bench *b, built_candidate *built, clp_buf *difference)
{
    exit_status status = STATUS_DONE;
    bench_launch *launch = &b->stirred.on_device;
    deviation found = {0};
    if (!b->stirred.launch.count) {
        stir_launch(&b->work->kernel.samples[0].launch, &b->stirred.launch, &b->stirred.memory);
        status = launcher_open(b->session, &b->stirred.launch, &launch->launcher);
    }
    if (!status)
        status = run(b, built, launch, &built->launches[0]);
    if (!status)
        status = compare(b, launch, &found, difference);
    if (found.has_other_bits)
        built->deviation.has_other_bits = true;
    return status;
}

exit_status bench_time(bench *b, built_candidate *built)
{
    exit_status status = STATUS_DONE;
    built->seconds = 0;
    for (size_t i = 0; !status && i < b->work->kernel.count; i++)
        if (b->launches[i].weight > 0)
            status = run(b, built, &b->launches[i], &built->launches[i]);
    return status;
}
