/* `clpipe run`: one kernel on one device, with its results and times. */
#include "commands/commands.h"
#include "common/guard.h"
#include "common/quantile.h"
#include "launch/arguments.h"
#include "launch/launcher.h"
#include "launch/npy.h"
#include "launch/program.h"
#include "launch/sizes.h"
#include "os/os.h"
#include "os/paths.h"
#include "os/signals.h"
#include "tune/compare.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const run_options *options;
    device_session session;
    workload workload;
    clp_launch *launch; /* the workload's first */
    device_program program;
    launcher launcher;
    clp_buf out;
} run_state;

/* sum * 31 + word, over the 32-bit words. */
static uint32_t checksum(clp_span data)
{
    uint32_t sum = 0;
    for (size_t at = 0; at < data.size; at += 4)
        sum = sum * 31 +
              (uint32_t)clp_get_le(data.data + at, data.size - at < 4 ? data.size - at : 4);
    return sum;
}

static exit_status save(const char *path, const clp_launch_argument *a, clp_span data)
{
    clp_buf file = {0};
    if (clp_equal(clp_path_ending(path), ".npy"))
        npy_write(a->type,
                  (clp_span){data.data, data.size - data.size % clp_value_type_size(a->type)},
                  &file);
    exit_status status = write_output(path, file.size ? clp_buf_span(&file) : data);
    clp_buf_free(&file);
    return status;
}

static clp_buf name_of(const run_state *r, size_t index)
{
    const char *known = r->program.signature ? r->program.signature->arguments[index].name : "";
    clp_buf name = {0};
    if (*known && !strchr(known, '/'))
        clp_buf_puts(&name, known);
    else
        clp_buf_printf(&name, "arg%zu", index + 1);
    return name;
}

/* Where --save puts the argument. */
static clp_buf saved_path(const run_state *r, size_t index)
{
    clp_buf name = name_of(r, index), path = {0};
    clp_buf_printf(&path, "%s/%s.npy", r->options->save, name.data);
    clp_buf_free(&name);
    return path;
}

static exit_status plan_saves(const run_state *r)
{
    for (size_t i = 0; r->options->save && i < r->launch->count; i++) {
        clp_buf path = saved_path(r, i);
        if (r->launch->arguments[i].is_output)
            guard_plan_beside(path.data, npy_is);
        clp_buf_free(&path);
    }
    return check_outputs_are_safe();
}

static exit_status show_output(run_state *r, size_t index)
{
    const clp_launch_argument *a = &r->launch->arguments[index];
    const clp_scalar_type *scalar = a->type.scalar;
    clp_buf data = {0}, name = name_of(r, index), path = {0};
    exit_status status = launcher_read(&r->launcher, index, &data);
    size_t count = a->shape.size / scalar->size;
    clp_buf_printf(&r->out, "%-8s", name.data);
    for (size_t i = 0; i < count && i < r->options->print; i++) {
        clp_buf_putc(&r->out, ' ');
        clp_scalar_format(scalar, data.data + i * scalar->size, &r->out);
    }
    clp_buf_printf(&r->out, "%s (%zu %s, checksum %08" PRIx32 ")\n",
                   count > r->options->print ? " ..." : "", count, scalar->name,
                   checksum(clp_buf_span(&data)));
    if (!status && argument_save_path(a))
        status = save(argument_save_path(a), a, clp_buf_span(&data));
    if (!status && r->options->save) {
        clp_os_make_folders(r->options->save, false); /* a failure shows in the write */
        path = saved_path(r, index);
        status = save(path.data, a, clp_buf_span(&data));
    }
    clp_buf_free(&data);
    clp_buf_free(&name);
    clp_buf_free(&path);
    return status;
}

static void describe_replay(run_state *r)
{
    const clp_recorded *k = &r->workload.kernel;
    const clp_range *range = &r->launch->range;
    clp_buf_printf(&r->out,
                   "replay   launch %" PRIu64 " of %" PRIu64 ", --global=", k->samples[0].ordinal,
                   k->tally.count);
    sizes_format(range->global, range->dimensions, &r->out);
    clp_buf_puts(&r->out, range->local[0] ? " --local=" : "");
    sizes_format(range->local, range->local[0] ? range->dimensions : 0, &r->out);
    clp_buf_putc(&r->out, '\n');
}

static exit_status launch_and_time(run_state *r)
{
    size_t repeat = (size_t)r->options->repeat;
    double *times = clp_zalloc(repeat + 1, sizeof *times), start = clp_os_seconds();
    exit_status status = launcher_run(&r->launcher, r->program.kernel, r->launch, &times[0]);
    double first = clp_os_seconds() - start;
    for (size_t i = 0; !status && i < repeat; i++)
        status = launcher_run(&r->launcher, r->program.kernel, r->launch, &times[i]);
    clp_buf_puts(&r->out, "device   ");
    clp_device_title(r->session.device, &r->out);
    clp_buf_putc(&r->out, '\n');
    if (r->workload.folder)
        describe_replay(r);
    if (r->program.compile_seconds > 0)
        clp_buf_printf(&r->out, "compile  %.1f ms\n", r->program.compile_seconds * 1e3);
    clp_buf_printf(&r->out, "load     %.1f ms, from %s%s\nlaunch   %.1f ms the first time\n",
                   r->program.report->seconds * 1e3, r->program.report->form,
                   r->program.report->cache_hit ? ", cached" : "", first * 1e3);
    if (repeat)
        clp_buf_printf(&r->out, "kernel   %.4f ms, the median of %zu\n",
                       quantile(times, repeat, 0.5) * 1e3, repeat);
    free(times);
    return status;
}

static exit_status prepare_launch(run_state *r)
{
    const launch_options *o = &r->options->launch;
    workload *w = &r->workload;
    cl_ulong largest = 0;
    r->launch = &w->kernel.samples[0].launch;
    /* Wrong sizes are refused before the driver starts. */
    exit_status status = workload_size(w, o, &(clp_list){0}, r->launch);
    if (status || (status = session_open_recorded(o->code.target.device,
                                                  clp_buf_str(&w->kernel.device), &r->session)))
        return status;
    clGetDeviceInfo(r->session.device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest,
                    NULL);
    if (!(status = workload_parse(w, o, largest)) && !(status = workload_load(w, 1)))
        status = workload_size(w, o, &(clp_list){0}, r->launch);
    for (size_t i = 0; !status && i < r->launch->count; i++)
        if (argument_save_path(&r->launch->arguments[i]))
            guard_plan(argument_save_path(&r->launch->arguments[i]));
    return status;
}

static exit_status prepare(run_state *r)
{
    const launch_options *o = &r->options->launch;
    workload *w = &r->workload;
    exit_status status = workload_open(o, w);
    if (!status)
        status = prepare_launch(r);
    if (!status)
        status = program_prepare(o, &r->session, w, &r->program);
    if (!status)
        status = program_build(&r->session, w->path.data, w->kernel.name.data, &r->program);
    if (!status && clp_equal(r->program.report->form, "source") && o->code.job.strict)
        status = fail(STATUS_BAD_INPUT,
                      "only the source in %s suits the device, and --strict rules that out",
                      w->path.data);
    if (!status)
        status = workload_fit(w, r->program.signature);
    if (!status)
        status = range_fit(&r->launch->range, r->program.signature);
    if (!status)
        status = plan_saves(r);
    return status ? status : launcher_open(&r->session, r->launch, &r->launcher);
}

static exit_status run_once(const run_options *o)
{
    run_state r = {.options = o};
    exit_status status = prepare(&r);
    /* A CPU driver runs the kernel inside this process. */
    clp_os_catch_crash("clpipe: error: the kernel or its driver crashed with ",
                       ". " CRASH_ADVICE "\n", STATUS_BAD_INPUT);
    if (!status)
        status = launch_and_time(&r);
    for (size_t i = 0; !status && i < r.launch->count; i++)
        if (r.launch->arguments[i].is_output)
            status = show_output(&r, i);
    if (!status)
        status = write_output("-", clp_buf_span(&r.out));
    clp_buf_free(&r.out);
    launcher_close(&r.launcher);
    program_free(&r.program);
    workload_free(&r.workload);
    session_close(&r.session);
    return status;
}

exit_status command_run(command_line *line)
{
    run_options o;
    exit_status status = run_options_of(line, &o);
    if (status)
        return status;
    return o.compare.count ? compare_builds(&o) : run_once(&o);
}
