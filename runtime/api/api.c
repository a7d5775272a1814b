/* The public functions: they run a load, save its program, and report. */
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

static clpipe_report *make_report(clp_load *load, const clp_lookup *lookup, double seconds)
{
    owned_report *owned = clp_zalloc(1, sizeof *owned);
    if (!owned)
        return NULL;
    *owned = (owned_report){.build_log = load->build_log, .steps = load->steps};
    load->build_log = load->steps = (clp_buf){0};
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
    clp_buf_printf(message, ":%s%s", strchr(steps, '\n') < strrchr(steps, '\n') ? "\n" : " ",
                   steps);
    while (message->size && message->data[message->size - 1] == '\n')
        clp_buf_truncate(message, message->size - 1);
}

/* Where asking for a program's binary would fix it, a second build is asked, so that
 * clpipe_cache_save still gets what the launches add. */
static void save_after_build(clp_load *load, clp_lookup *lookup, cl_program program)
{
    if (load->request.cache == CLPIPE_CACHE_ALWAYS) {
        clp_lookup_save(lookup, program, CLP_AFTER_BUILD);
        return;
    }
    if (!clp_policy_saves(lookup, program, CLP_AFTER_BUILD))
        return;
    clp_load again = *load;
    again.request.log = NULL;
    again.steps = again.build_log = again.built_options = (clp_buf){0};
    bool needs_second =
        lookup->driver->fixes_binary_when_asked && clp_store_prepare(&lookup->store, &again.steps);
    cl_program second = needs_second ? clp_load_bundle(&again) : NULL;
    if (second)
        clp_load_check(&again, lookup);
    clp_lookup_save(lookup, second && again.image == load->image ? second : program,
                    CLP_AFTER_BUILD);
    if (second)
        clp_cl->clReleaseProgram(second);
    clp_buf_free(&again.steps);
    clp_buf_free(&again.build_log);
    clp_buf_free(&again.built_options);
}

cl_program clpipe_load(cl_context context, const clpipe_options *options, clpipe_report **report,
                       cl_int *err)
{
    double start = clp_os_seconds();
    clp_load load;
    clp_lookup lookup = {0};
    cl_program program = NULL;
    if (clp_load_open(&load, clp_loader_open() ? context : NULL, options) && clp_load_read(&load)) {
        program = clp_load_program(&load, &lookup);
        if (program && !lookup.is_hit)
            save_after_build(&load, &lookup, program);
        clp_lookup_log(&lookup, program ? CLP_FORMS[load.form]->name : "failed",
                       clp_os_seconds() - start);
    }
    if (report)
        *report = program ? make_report(&load, &lookup, clp_os_seconds() - start) : NULL;
    if (program && report && !*report) {
        clp_cl->clReleaseProgram(program);
        program = NULL;
        clp_load_fail(&load, CL_OUT_OF_HOST_MEMORY, "out of memory");
    }
    if (program)
        clp_saving_remember(program, &load, &lookup);
    set_last_error(&load, !program);
    if (err)
        *err = load.error;
    clp_lookup_free(&lookup);
    clp_load_close(&load);
    return program;
}

cl_int clpipe_cache_save(cl_program program)
{
    clp_buf error = {0}, *message = clp_os_thread_buffer();
    cl_int status = clp_saving_save(program, &error);
    clp_buf_free(message ? message : &error);
    if (message)
        *message = error;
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
