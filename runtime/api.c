/* The public functions: they check arguments, read the input, and report. */
#include "base/os.h"
#include "load.h"
#include "source/build_options.h"

#include <stdlib.h>
#include <string.h>

/* A report and the strings that it points to. */
typedef struct {
    clpipe_report report;
    clp_buf build_log, steps;
} owned_report;

static bool fail(clp_load *load, cl_int error, const char *message)
{
    load->error = error;
    clp_load_note(load, "%s", message);
    return false;
}

static bool take_request(clp_load *load, const clpipe_options *options)
{
    enum { SMALLEST = offsetof(clpipe_options, log_user) + sizeof(void *) };
    if (!options || options->struct_size < SMALLEST)
        return fail(load, CL_INVALID_VALUE, "the options must start from CLPIPE_OPTIONS_INIT");
    for (size_t i = sizeof *options; i < options->struct_size; i++)
        if (((const char *)options)[i])
            return fail(load, CL_INVALID_VALUE,
                        "an option is set that this libclpipe is too old for");
    memcpy(&load->request, options,
           options->struct_size < sizeof *options ? options->struct_size : sizeof *options);
    const clpipe_options *r = &load->request;
    if (!load->context)
        return fail(load, CL_INVALID_CONTEXT, "the context is NULL");
    if (!r->path == !r->data)
        return fail(load, CL_INVALID_VALUE, "give either a path or data");
    if ((r->device_count && !r->devices) || (r->spec_constant_count && !r->spec_constants))
        return fail(load, CL_INVALID_VALUE, "a list has a count but is NULL");
    clp_buf error = {0};
    bool ok = clp_options_parse(r->build_options, &load->options, &error) ||
              fail(load, CL_INVALID_BUILD_OPTIONS, clp_buf_str(&error));
    clp_buf_free(&error);
    return ok;
}

/* Sets load->ids, which may then point into `all`. */
static bool list_devices(clp_load *load, clp_buf *all)
{
    size_t size = 0;
    load->ids = load->request.devices;
    load->device_count = load->request.device_count;
    if (load->device_count)
        return true;
    if (clp_cl->clGetContextInfo(load->context, CL_CONTEXT_DEVICES, 0, NULL, &size) || !size ||
        !clp_buf_grow(all, size) ||
        clp_cl->clGetContextInfo(load->context, CL_CONTEXT_DEVICES, size, all->data, NULL))
        return fail(load, CL_INVALID_CONTEXT, "the context does not name its devices");
    load->ids = (const cl_device_id *)(void *)all->data;
    load->device_count = size / sizeof(cl_device_id);
    return true;
}

static bool query_devices(clp_load *load, clp_device **devices)
{
    if (!(load->devices = *devices = clp_zalloc(load->device_count, sizeof **devices)))
        return fail(load, CL_OUT_OF_HOST_MEMORY, "out of memory");
    for (size_t i = 0; i < load->device_count; i++) {
        cl_int error =
            load->ids[i] ? clp_device_query(load->ids[i], &(*devices)[i]) : CL_INVALID_DEVICE;
        if (error)
            return fail(load, error, "the device is not valid");
    }
    return true;
}

static bool read_input(clp_load *load, clp_buf *storage)
{
    const clpipe_options *r = &load->request;
    clp_span data = {r->data, r->size};
    int status = r->path ? clp_os_read(r->path, CLP_MAX_FILE_SIZE, storage) : 0;
    if (status)
        return fail(load, CL_INVALID_VALUE, strerror(status));
    if (!r->path && (uintptr_t)r->data % sizeof(uint32_t))
        clp_buf_add(storage, r->data, r->size); /* drivers read SPIR-V as words */
    if (storage->data)
        data = clp_buf_span(storage);
    if (!data.size)
        return fail(load, CL_INVALID_VALUE, "it is empty");
    clp_buf error = {0};
    bool ok = clp_bundle_read(data, &load->bundle, &error) ||
              fail(load, CL_INVALID_BINARY, clp_buf_str(&error));
    clp_buf_free(&error);
    return ok;
}

static clpipe_report *make_report(clp_load *load, double seconds)
{
    owned_report *owned = clp_zalloc(1, sizeof *owned);
    if (!owned)
        return NULL;
    *owned = (owned_report){.build_log = load->build_log, .steps = load->steps};
    load->build_log = load->steps = (clp_buf){0};
    owned->report = (clpipe_report){
        .form = CLP_FORMS[load->bundle.images[load->image].form].name,
        .image = load->image,
        .build_log = clp_buf_str(&owned->build_log),
        .steps = clp_buf_str(&owned->steps),
        .seconds = seconds,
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

cl_program clpipe_load(cl_context context, const clpipe_options *options, clpipe_report **report,
                       cl_int *err)
{
    double start = clp_os_seconds();
    clp_load load = {.context = context};
    clp_buf input = {0}, ids = {0};
    clp_device *devices = NULL;
    cl_program program = NULL;
    if (take_request(&load, options) && list_devices(&load, &ids) && read_input(&load, &input) &&
        query_devices(&load, &devices))
        program = clp_load_bundle(&load);
    if (program)
        clp_load_note(&load, "%s: built", CLP_FORMS[load.bundle.images[load.image].form].title);
    if (report && !(*report = program ? make_report(&load, clp_os_seconds() - start) : NULL) &&
        program) {
        clp_cl->clReleaseProgram(program);
        program = NULL;
        fail(&load, CL_OUT_OF_HOST_MEMORY, "out of memory");
    }
    set_last_error(&load, !program);
    if (err)
        *err = load.error;
    for (size_t i = 0; devices && i < load.device_count; i++)
        clp_device_free(&devices[i]);
    free(devices);
    clp_bundle_free(&load.bundle);
    clp_list_free(&load.options);
    clp_buf_free(&load.steps);
    clp_buf_free(&load.build_log);
    clp_buf_free(&input);
    clp_buf_free(&ids);
    return program;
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
    free(owned);
}
