/* `clpipe run`: runs one kernel on one device, with no host program, and prints its times and what
 * it wrote. The launch is either typed on the command line or taken from a recording; launch/ makes
 * both into one kind of workload. With --compare or --bisect, tune/compare.h does the work instead.
 */
#include "commands/commands.h"
#include "common/clashes.h"
#include "common/quantile.h"
#include "common/whole_files.h"
#include "launch/arguments.h"
#include "launch/launcher.h"
#include "launch/npy.h"
#include "launch/program.h"
#include "launch/promises.h"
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
    clp_range whole;    /* its range, before a coarsened kernel divides it */
    device_program program;
    launcher launcher;
    clp_buf out; /* the report, which is printed only if all goes well */
} run_state;

/* sum * 31 + word, over the data's little-endian 32-bit words. The last word may be short. */
static uint32_t checksum(clp_span data)
{
    uint32_t sum = 0;
    for (size_t at = 0; at < data.size; at += sizeof sum) {
        size_t left = data.size - at;
        size_t word_size = left < sizeof sum ? left : sizeof sum;
        sum = sum * 31 + (uint32_t)clp_get_le(data.data + at, word_size);
    }
    return sum;
}

/* Writes a NumPy file if the path ends in .npy, and otherwise the raw bytes. */
static exit_status save(const char *path, clp_value_type type, clp_span data)
{
    if (!clp_equal(clp_path_ending(path), ".npy"))
        return write_output(path, data);
    data.size -= data.size % clp_value_type_size(type); /* an array has only whole elements */
    clp_buf file = {0};
    npy_write(type, data, &file);
    exit_status status = write_output(path, clp_buf_span(&file));
    clp_buf_free(&file);
    return status;
}

/* The argument's name in the source, if that is known and can name a file, or else "arg1". */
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
            clashes_plan_beside(path.data, npy_is);
        clp_buf_free(&path);
    }
    return check_outputs_are_safe();
}

/* Appends the argument's name, its first values and its checksum. */
static void describe_output(run_state *r, size_t index, clp_span data)
{
    const clp_scalar_type *scalar = r->launch->arguments[index].type.scalar;
    size_t count = data.size / scalar->size;
    clp_buf name = name_of(r, index);
    clp_buf_printf(&r->out, "%-8s", name.data);
    for (size_t i = 0; i < count && i < r->options->print; i++) {
        clp_buf_putc(&r->out, ' ');
        clp_scalar_format(scalar, data.data + i * scalar->size, &r->out);
    }
    if (count > r->options->print)
        clp_buf_puts(&r->out, " ...");
    clp_buf_printf(&r->out, " (%zu %s, checksum %08" PRIx32 ")\n", count, scalar->name,
                   checksum(data));
    clp_buf_free(&name);
}

/* Saves the output where the argument itself says, and where --save does. */
static exit_status save_output(const run_state *r, size_t index, clp_span data)
{
    const clp_launch_argument *a = &r->launch->arguments[index];
    const char *own_path = argument_save_path(a);
    exit_status status = STATUS_DONE;
    if (own_path)
        status = save(own_path, a->type, data);
    if (status || !r->options->save)
        return status;
    clp_os_make_folders(r->options->save, false); /* a failure shows in the write */
    clp_buf path = saved_path(r, index);
    status = save(path.data, a->type, data);
    clp_buf_free(&path);
    return status;
}

static exit_status show_output(run_state *r, size_t index)
{
    clp_buf data = {0};
    exit_status status = launcher_read(&r->launcher, index, &data);
    if (!status) {
        describe_output(r, index, clp_buf_span(&data));
        status = save_output(r, index, clp_buf_span(&data));
    }
    clp_buf_free(&data);
    return status;
}

static void describe_replay(run_state *r)
{
    const clp_recorded *kernel = &r->workload.kernel;
    clp_buf_printf(&r->out, "replay   launch %" PRIu64 " of %" PRIu64 ", ",
                   kernel->samples[0].ordinal, kernel->tally.count);
    range_format(&r->whole, &r->out);
    clp_buf_putc(&r->out, '\n');
}

/* Appends the lines on the device, and on how the program got there. */
static void describe_setup(run_state *r)
{
    const clpipe_report *load = r->program.report;
    clp_buf_puts(&r->out, "device   ");
    clp_device_title(r->session.device, &r->out);
    clp_buf_putc(&r->out, '\n');
    if (r->workload.folder)
        describe_replay(r);
    if (r->program.signature && *r->program.signature->coarsening) {
        clp_buf_printf(&r->out, "divided  by %s, to ", r->program.signature->coarsening);
        range_format(&r->launch->range, &r->out);
        clp_buf_putc(&r->out, '\n');
    }
    if (r->program.compile_seconds > 0)
        clp_buf_printf(&r->out, "compile  %.1f ms\n", r->program.compile_seconds * 1e3);
    clp_buf_printf(&r->out, "load     %.1f ms, from %s%s\n", load->seconds * 1e3, load->form,
                   load->cache_hit ? ", cached" : "");
}

/* The first launch is timed by the host's clock, since a driver may do much of its compiling only
 * then. The launches of --repeat are timed by the device. */
static exit_status launch_and_time(run_state *r)
{
    size_t repeat = (size_t)r->options->repeat;
    double *times = clp_zalloc(repeat + 1, sizeof *times);
    double ignored, start = clp_os_seconds();
    exit_status status = launcher_run(&r->launcher, r->program.kernel, r->launch, &ignored);
    double first = clp_os_seconds() - start;
    for (size_t i = 0; !status && i < repeat; i++)
        status = launcher_run(&r->launcher, r->program.kernel, r->launch, &times[i]);
    clp_buf_printf(&r->out, "launch   %.1f ms the first time\n", first * 1e3);
    if (repeat)
        clp_buf_printf(&r->out, "kernel   %.4f ms, the median of %zu\n",
                       quantile(times, repeat, 0.5) * 1e3, repeat);
    free(times);
    return status;
}

static uint64_t largest_buffer(const clp_device *device)
{
    cl_ulong bytes = 0;
    clp_cl->clGetDeviceInfo(device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof bytes, &bytes, NULL);
    return bytes;
}

/* Opens the device, and gives the launch its arguments and its sizes. */
static exit_status prepare_launch(run_state *r)
{
    const launch_options *o = &r->options->launch;
    const clp_list no_flags = {0};
    workload *w = &r->workload;
    r->launch = &w->kernel.samples[0].launch;
    /* The sizes are set twice: now, so that wrong ones are refused before the driver starts, and
     * again when the arguments are there, since local memory has a size too. */
    exit_status status = workload_size(w, o, &no_flags, r->launch);
    if (!status)
        status = session_open_recorded(o->code.target.device, clp_buf_str(&w->kernel.device),
                                       &r->session);
    if (!status)
        status = workload_parse(w, o, largest_buffer(r->session.device));
    if (!status)
        status = workload_load(w, 1);
    if (!status)
        status = workload_size(w, o, &no_flags, r->launch);
    for (size_t i = 0; !status && i < r->launch->count; i++) {
        const char *path = argument_save_path(&r->launch->arguments[i]);
        if (path)
            clashes_plan(path);
    }
    return status;
}

static exit_status fit_range(run_state *r)
{
    clp_range *range = &r->launch->range;
    exit_status status = range_fit(range, r->program.signature);
    r->whole = *range;
    return status ? status : range_of_build(range, (size_t[3]){0}, r->program.signature);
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
        status = fit_range(r);
    if (!status)
        status = check_promised_alignment(&o->code.flags, r->program.signature, r->launch,
                                          r->session.device);
    if (!status)
        status = plan_saves(r);
    if (!status)
        status = launcher_open(&r->session, r->launch, &r->launcher);
    return status;
}

static exit_status run_once(const run_options *o)
{
    run_state r = {.options = o};
    exit_status status = prepare(&r);
    /* A CPU driver runs the kernel inside this process. */
    clp_os_catch_crash("clpipe: error: the kernel or its driver crashed with ",
                       ". " CRASH_ADVICE "\n", STATUS_BAD_INPUT);
    if (!status) {
        describe_setup(&r);
        status = launch_and_time(&r);
    }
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
    if (o.compare.count || o.bisect)
        return compare_builds(&o);
    return run_once(&o);
}
