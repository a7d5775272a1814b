#include "tune/bench.h"

#include "os/os.h"
#include "tune/stir.h"

#include <clpipe/clpipe.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double mean_time(const clp_sample *s)
{
    return (double)s->tally.nanoseconds / fmax((double)s->tally.count, 1);
}

static bool is_same_work(const clp_sample *a, const clp_sample *b)
{
    return clp_range_agreement(&a->launch.range, &b->launch.range) == CLP_STEADY_RANGE &&
           fabs(mean_time(a) - mean_time(b)) <= 0.25 * mean_time(a);
}

static void weigh(bench *b)
{
    const clp_recorded *k = &b->work->kernel;
    double total = 0;
    for (size_t i = 0; i < k->count; i++)
        total += fmax((double)k->samples[i].tally.count, 1);
    for (size_t i = 0; i < k->count; i++) {
        size_t timed = 0;
        while (timed < i &&
               !(b->launches[timed].weight > 0 && is_same_work(&k->samples[timed], &k->samples[i])))
            timed++;
        b->launches[timed].weight += fmax((double)k->samples[i].tally.count, 1) / total;
    }
}

exit_status bench_open(const experiment *e, const device_session *session, workload *w,
                       const char *signatures, bench *b)
{
    clp_signatures all;
    *b = (bench){e, session, w, .launches = clp_zalloc(w->kernel.count, sizeof *b->launches)};
    clp_signatures_read(signatures, &all);
    exit_status status = workload_fit(w, clp_signatures_find(&all, w->kernel.name.data));
    clp_signatures_free(&all);
    if (!status)
        status = workload_load(w, w->kernel.count);
    for (size_t i = 0; !status && i < w->kernel.count; i++)
        status = launcher_open(session, &w->kernel.samples[i].launch, &b->launches[i].launcher);
    weigh(b);
    return status;
}

static void free_entrant(const bench *b, entrant *n)
{
    if (n->kernel)
        clReleaseKernel(n->kernel);
    if (n->program)
        clReleaseProgram(n->program);
    for (size_t i = 0; i < b->work->kernel.count; i++)
        clp_launch_free(&n->launches[i]);
    free(n->launches);
    free(n);
}

void bench_close(bench *b)
{
    if (!b->work)
        return;
    for (entrant *n = b->entrants, *next; n; n = next) {
        next = n->next;
        free_entrant(b, n);
    }
    for (size_t i = 0; i < b->work->kernel.count; i++) {
        launcher_close(&b->launches[i].launcher);
        clp_buf_free(&b->launches[i].expected);
    }
    free(b->launches);
    launcher_close(&b->stirred.bench.launcher);
    clp_buf_free(&b->stirred.bench.expected);
    clp_launch_free(&b->stirred.launch);
    clp_buf_free(&b->stirred.memory);
    workload_unload(b->work);
    *b = (bench){0};
}

/* A candidate's first build is timed, so only later ones may come from a cache. */
static exit_status build(const bench *b, const candidate *c, entrant *n)
{
    clp_buf text = {0};
    bool skips_cache = c->outcome == UNTRIED || b->session->device->driver->most_kernels_to_save;
    clpipe_options load = {.struct_size = sizeof load,
                           .cache_folder = b->experiment->folder.data,
                           .cache = skips_cache ? CLPIPE_CACHE_OFF : CLPIPE_CACHE_DEFAULT};
    if (c->is_drivers) {
        workload_format_options(b->work, b->experiment->options, &c->flags, &text);
        load.path = b->work->path.data;
        load.build_options = text.data;
    } else {
        load.data = c->bundle.data;
        load.size = c->bundle.size;
    }
    n->program = clpipe_load(b->session->context, &load, NULL, NULL);
    clp_buf_free(&text);
    if (!n->program)
        return fail(STATUS_BAD_INPUT, "%s", clpipe_last_error());
    cl_int error;
    n->kernel = clCreateKernel(n->program, b->work->kernel.name.data, &error);
    return check_cl(error, "clCreateKernel");
}

static exit_status size_launches(const bench *b, const candidate *c, entrant *n)
{
    size_t required[3] = {0};
    clGetKernelWorkGroupInfo(n->kernel, b->session->device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                             sizeof required, required, NULL);
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < b->work->kernel.count; i++) {
        clp_launch *launch = &n->launches[i];
        clp_launch_copy(&b->work->kernel.samples[i].launch, launch);
        status = workload_size(b->work, b->experiment->options, &c->flags, launch);
        if (c->local[0] || !launch->range.local[0])
            memcpy(launch->range.local, c->local[0] ? c->local : required, sizeof required);
    }
    return status;
}

exit_status bench_enter(bench *b, const candidate *c, entrant **out)
{
    for (*out = b->entrants; *out; *out = (*out)->next)
        if (clp_equal((*out)->identity.hex, c->identity.hex))
            return STATUS_DONE;
    entrant *n = clp_zalloc(1, sizeof *n);
    *n = (entrant){b->entrants, c->identity,
                   .launches = clp_zalloc(b->work->kernel.count, sizeof *n->launches)};
    double start = clp_os_seconds();
    exit_status status = build(b, c, n);
    n->build_seconds = clp_os_seconds() - start;
    if (status || (status = size_launches(b, c, n)))
        free_entrant(b, n);
    else
        *out = b->entrants = n;
    return status;
}

static exit_status launch(bench *b, entrant *n, bench_launch *own, const clp_launch *sized)
{
    double seconds = 0;
    exit_status status = launcher_run(&own->launcher, n->kernel, sized, &seconds);
    b->is_running = status == STATUS_BAD_INPUT;
    n->seconds += own->weight * seconds;
    return status;
}

static exit_status compare(const bench *b, bench_launch *own, deviation *found, clp_buf *difference)
{
    const clp_launch *given = own->launcher.launch;
    exit_status status = STATUS_DONE;
    clp_buf got = {0};
    for (size_t i = 0, at = 0; !status && !difference->size && i < given->count; i++) {
        const clp_launch_argument *a = &given->arguments[i];
        if (!a->is_output)
            continue;
        clp_buf_truncate(&got, 0);
        status = launcher_read(&own->launcher, i, own->has_expected ? &got : &own->expected);
        if (!status && own->has_expected &&
            memcmp(own->expected.data + at, got.data, got.size) != 0)
            outputs_agree(a, given->blocks[a->shape.block].data.data + a->shape.offset,
                          own->expected.data + at, got.data, b->experiment->tolerance, found,
                          difference);
        at += a->shape.size;
    }
    own->has_expected |= !status;
    clp_buf_free(&got);
    return status;
}

exit_status bench_check(bench *b, entrant *n, clp_buf *difference)
{
    exit_status status = STATUS_DONE;
    n->seconds = 0;
    for (size_t i = 0; !status && !difference->size && i < b->work->kernel.count; i++) {
        status = launch(b, n, &b->launches[i], &n->launches[i]);
        if (!status)
            status = compare(b, &b->launches[i], &n->deviation, difference);
    }
    return status;
}

exit_status bench_check_stirred(bench *b, entrant *n, clp_buf *difference)
{
    exit_status status = STATUS_DONE;
    bench_launch *own = &b->stirred.bench;
    deviation found = {0};
    if (!b->stirred.launch.count) {
        stir_launch(&b->work->kernel.samples[0].launch, &b->stirred.launch, &b->stirred.memory);
        status = launcher_open(b->session, &b->stirred.launch, &own->launcher);
    }
    if (!status)
        status = launch(b, n, own, &n->launches[0]);
    if (!status)
        status = compare(b, own, &found, difference);
    n->deviation.has_other_bits |= found.has_other_bits;
    return status;
}

exit_status bench_time(bench *b, entrant *n)
{
    exit_status status = STATUS_DONE;
    n->seconds = 0;
    for (size_t i = 0; !status && i < b->work->kernel.count; i++)
        if (b->launches[i].weight > 0)
            status = launch(b, n, &b->launches[i], &n->launches[i]);
    return status;
}
