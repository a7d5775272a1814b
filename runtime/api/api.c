/* The functions of clpipe.h that load. Each load runs load/load.h's steps, saves its program in the
 * cache where that pays, and leaves a report and this thread's last error.
 *
 * A call during which an allocation has failed gives CL_OUT_OF_HOST_MEMORY, whatever else came of
 * it. The steps may have passed over the right image, or blamed the file or the options. */
#include "api/loader.h"
#include "api/saving.h"
#include "load/policy.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

/* A report and the strings that it points to. */
typedef struct {
    clpipe_report report;
    clp_buf build_log, steps, cache_note;
} owned_report;

/* Takes the load's steps and build log. NULL when memory runs out. */
static clpipe_report *make_report(clp_load *load, const clp_lookup *lookup, double seconds)
{
    owned_report *owned = clp_zalloc(1, sizeof *owned);
    if (!owned)
        return NULL;
    *owned = (owned_report){.build_log = load->build_log, .steps = load->steps};
    load->build_log = (clp_buf){0};
    load->steps = (clp_buf){0};
    if (!lookup->is_hit)
        clp_lookup_explain(lookup, &owned->cache_note);
    owned->report = (clpipe_report){
        .form = CLP_FORMS[load->form]->name,
        .image = load->image,
        .build_log = clp_buf_str(&owned->build_log),
        .steps = clp_buf_str(&owned->steps),
        .seconds = seconds,
        .cache_hit = lookup->is_hit,
        .cache_saved = lookup->is_saved,
        .cache_note = clp_buf_str(&owned->cache_note),
    };
    return &owned->report;
}

static void set_last_error(const clp_load *load, bool failed)
{
    clp_buf *message = clp_os_thread_buffer();
    if (!message)
        return;
    clp_buf_free(message);
    if (!failed)
        return;
    const char *steps = load->steps.size ? load->steps.data : "out of memory\n";
    clp_buf_printf(message, "cannot load %s",
                   load->request.path ? load->request.path : "the program");
    if (load->devices && load->devices[0].name.size)
        clp_buf_printf(message, " on %s", load->devices[0].name.data);
    bool has_several_lines = strchr(steps, '\n') != strrchr(steps, '\n');
    clp_buf_printf(message, ":%s%s", has_several_lines ? "\n" : " ", steps);
    while (message->size && message->data[message->size - 1] == '\n')
        clp_buf_truncate(message, message->size - 1);
}

/* On PoCL, a program's binary grows with what its launches compile, but only until it is first
 * asked for. So a second build is asked for its binary now, and the caller's program is left for
 * clpipe_cache_save to ask after the launches. */
static void save_from_second_build(const clp_load *load, clp_lookup *lookup, cl_program program)
{
    unsigned failed_before = clp_failed_allocations();
    clp_load again;
    clp_load_begin_trial(load, &again);
    again.request.log = NULL;
    cl_program second = NULL;
    if (clp_store_prepare(&lookup->store, &again.steps)) /* else the build would be in vain */
        second = clp_load_bundle(&again);
    if (second)
        clp_load_check(&again, lookup);
    bool is_same_image = second && again.image == load->image;
    if (clp_failed_allocations() == failed_before)
        clp_lookup_save(lookup, is_same_image ? second : program, CLP_AFTER_BUILD);
    if (second)
        clp_cl->clReleaseProgram(second);
    clp_load_end_trial(&again);
}

static void save_after_build(const clp_load *load, clp_lookup *lookup, cl_program program)
{
    bool is_asked = load->request.cache == CLPIPE_CACHE_ALWAYS;
    if (!is_asked && !clp_policy_saves(lookup, program, CLP_AFTER_BUILD))
        return;
    if (!is_asked && lookup->driver->fixes_binary_when_asked)
        save_from_second_build(load, lookup, program);
    else
        clp_lookup_save(lookup, program, CLP_AFTER_BUILD);
}

/* Gives the program from the cache, or builds and perhaps saves it. */
static cl_program get_program(clp_load *load, clp_lookup *lookup, double start,
                              unsigned failed_before)
{
    cl_program program = clp_load_program(load, lookup);
    if (program && !lookup->is_hit && clp_failed_allocations() == failed_before)
        save_after_build(load, lookup, program);
    clp_lookup_log(lookup, program ? CLP_FORMS[load->form]->name : "failed",
                   clp_os_seconds() - start);
    return program;
}

cl_program clpipe_load(cl_context context, const clpipe_options *options, clpipe_report **report,
                       cl_int *err)
{
    double start = clp_os_seconds();
    unsigned failed_before = clp_failed_allocations();
    clp_load load;
    clp_lookup lookup = {0};
    cl_program program = NULL;
    clpipe_report *made = NULL;
    if (!clp_loader_open())
        context = NULL; /* with no ICD loader, it cannot be valid */
    if (clp_load_open(&load, context, options) && clp_load_read(&load))
        program = get_program(&load, &lookup, start, failed_before);
    if (program && report)
        made = make_report(&load, &lookup, clp_os_seconds() - start);
    if (program && clp_failed_allocations() == failed_before)
        clp_saving_remember(program, &load, &lookup);
    if (clp_failed_allocations() != failed_before) {
        if (program)
            clp_cl->clReleaseProgram(program);
        program = NULL;
        clpipe_report_free(made);
        made = NULL;
        clp_buf_truncate(&load.steps, 0);
        clp_load_fail(&load, CL_OUT_OF_HOST_MEMORY, "out of memory");
    }
    set_last_error(&load, !program);
    if (report)
        *report = made;
    if (err)
        *err = load.error;
    clp_lookup_free(&lookup);
    clp_load_close(&load);
    return program;
}

cl_int clpipe_cache_save(cl_program program)
{
    clp_buf *last_error = clp_os_thread_buffer();
    unsigned failed_before = clp_failed_allocations();
    clp_buf error = {0};
    cl_int status = clp_saving_save(program, &error);
    if (clp_failed_allocations() != failed_before) {
        status = CL_OUT_OF_HOST_MEMORY;
        clp_buf_free(&error);
        clp_buf_puts(&error, "cannot save the program: out of memory");
    }
    if (last_error) {
        clp_buf_free(last_error);
        *last_error = error;
    } else {
        clp_buf_free(&error);
    }
    return status;
}

static cl_program load_one(cl_context context, cl_device_id device, clpipe_options options,
                           cl_int *err)
{
    options.struct_size = sizeof options;
    options.devices = &device;
    options.device_count = 1;
    return clpipe_load(context, &options, NULL, err);
}

cl_program clpipe_load_file(cl_context context, cl_device_id device, const char *path,
                            const char *options, cl_int *err)
{
    return load_one(context, device, (clpipe_options){.path = path, .build_options = options}, err);
}

cl_program clpipe_load_memory(cl_context context, cl_device_id device, const void *data,
                              size_t size, const char *options, cl_int *err)
{
    return load_one(context, device,
                    (clpipe_options){.data = data, .size = size, .build_options = options}, err);
}

const char *clpipe_last_error(void)
{
    const clp_buf *message = clp_os_thread_buffer();
    return message ? clp_buf_str(message) : "out of memory";
}

void clpipe_report_free(clpipe_report *report)
{
    owned_report *owned = (owned_report *)report;
    if (!owned)
        return;
    clp_buf_free(&owned->build_log);
    clp_buf_free(&owned->steps);
    clp_buf_free(&owned->cache_note);
    free(owned);
}
