/* The start and end of a load: its request, devices and input. */
#include "load/late_values.h"
#include "os/os.h"
#include "source/build_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void clp_load_note(clp_load *load, const char *format, ...)
{
    size_t start = load->steps.size;
    va_list args;
    va_start(args, format);
    clp_buf_vprintf(&load->steps, format, args);
    va_end(args);
    if (load->request.log && !load->steps.failed)
        load->request.log(load->request.log_user, load->steps.data + start);
    clp_buf_putc(&load->steps, '\n');
}

bool clp_load_fail(clp_load *load, cl_int error, const char *message)
{
    load->error = error;
    clp_load_note(load, "%s", message);
    return false;
}

/* The caller may have been compiled with a shorter or a longer clpipe_options than this library. */
static bool copy_request(clp_load *load, const clpipe_options *options)
{
    enum { SIZE_IN_FIRST_RELEASE = offsetof(clpipe_options, cache) + sizeof(size_t) };
    if (!options || options->struct_size < SIZE_IN_FIRST_RELEASE)
        return clp_load_fail(load, CL_INVALID_VALUE,
                             "the options must start from CLPIPE_OPTIONS_INIT");
    for (size_t i = sizeof *options; i < options->struct_size; i++)
        if (((const char *)options)[i])
            return clp_load_fail(load, CL_INVALID_VALUE,
                                 "an option is set that this libclpipe is too old for");
    size_t size = options->struct_size < sizeof *options ? options->struct_size : sizeof *options;
    memcpy(&load->request, options, size);
    return true;
}

static bool check_request(clp_load *load)
{
    const clpipe_options *request = &load->request;
    if (!load->context)
        return clp_load_fail(load, CL_INVALID_CONTEXT, "the context is NULL");
    if ((request->path && request->data) || (!request->path && !request->data))
        return clp_load_fail(load, CL_INVALID_VALUE, "give either a path or data");
    if ((request->device_count && !request->devices) ||
        (request->spec_constant_count && !request->spec_constants))
        return clp_load_fail(load, CL_INVALID_VALUE, "a list has a count but is NULL");
    return true;
}

static bool parse_options(clp_load *load, clp_quoting quoting, clp_buf *error)
{
    clp_list_free(&load->options);
    clp_buf_free(error);
    return clp_options_parse_as(quoting, load->request.build_options, &load->options, error);
}

/* Text that cannot be split with this quoting may still be meant for a bundle, whose options have
 * the usual quoting. */
static bool read_options(clp_load *load, clp_quoting quoting)
{
    clp_buf error = {0};
    bool ok = parse_options(load, quoting, &error);
    if (!ok)
        ok = parse_options(load, CLP_QUOTES_USUAL, &error);
    if (!ok)
        clp_load_fail(load, CL_INVALID_BUILD_OPTIONS, clp_buf_str(&error));
    clp_buf_free(&error);
    return ok;
}

/* Sets load->ids to the request's devices, or else to all of the context's. */
static bool list_devices(clp_load *load)
{
    load->ids = load->request.devices;
    load->device_count = load->request.device_count;
    if (load->device_count)
        return true;
    if (clp_context_devices(load->context, &load->all_ids))
        return clp_load_fail(load, CL_INVALID_CONTEXT, "the context does not name its devices");
    load->ids = (const cl_device_id *)(void *)load->all_ids.data;
    load->device_count = load->all_ids.size / sizeof(cl_device_id);
    return true;
}

static bool query_devices(clp_load *load)
{
    load->devices = clp_zalloc(load->device_count, sizeof *load->devices);
    if (!load->devices)
        return clp_load_fail(load, CL_OUT_OF_HOST_MEMORY, "out of memory");
    for (size_t i = 0; i < load->device_count; i++) {
        cl_int error = CL_INVALID_DEVICE;
        if (load->ids[i])
            error = clp_device_query(load->ids[i], &load->devices[i]);
        if (error)
            return clp_load_fail(load, error, "the device is not valid");
    }
    return true;
}

/* Sets load->input to all of the request's bytes. */
static bool read_whole_input(clp_load *load)
{
    const clpipe_options *request = &load->request;
    if (request->path) {
        int error = clp_os_read_open(&load->opened, CLP_MAX_FILE_SIZE, &load->file);
        clp_os_close(&load->opened);
        if (error)
            return clp_load_fail(load, CL_INVALID_VALUE, strerror(error));
    } else if ((uintptr_t)request->data % sizeof(uint32_t)) {
        /* Drivers read SPIR-V as words, so they get an aligned copy. */
        clp_buf_add(&load->file, request->data, request->size);
    }
    clp_span data = {request->data, request->size};
    if (load->file.data)
        data = clp_buf_span(&load->file);
    if (!data.size)
        return clp_load_fail(load, CL_INVALID_VALUE, "it is empty");
    load->input = data;
    return true;
}

/* Ends the load unless `ok`, and frees the message. */
static bool check_reading(clp_load *load, bool ok, clp_buf *error)
{
    if (!ok) {
        load->is_damaged = true;
        clp_load_fail(load, CL_INVALID_BINARY, clp_buf_str(error));
    }
    clp_buf_free(error);
    return ok;
}

static bool read_bundle(clp_load *load)
{
    clp_buf error = {0};
    return check_reading(load, clp_bundle_read(load->input, &load->bundle, &error), &error);
}

/* Reads the start of a bundle that has an index, and nothing of any other input. */
static bool open_bundle(clp_load *load)
{
    const clpipe_options *request = &load->request;
    clp_origin origin = {.memory = request->data, .size = request->size};
    if (request->path) {
        int status = clp_os_open(request->path, &load->opened);
        if (!status && load->opened.size > CLP_MAX_FILE_SIZE)
            status = EFBIG;
        if (status)
            return clp_load_fail(load, CL_INVALID_VALUE, strerror(status));
        origin = (clp_origin){.file = &load->opened, .size = load->opened.size};
    }
    clp_buf error = {0};
    return check_reading(load, clp_bundle_open(origin, &load->bundle, &error), &error);
}

static bool take_late_values(clp_load *load)
{
    clp_buf message = {0};
    cl_int error = clp_late_values_take(load, &message);
    if (error)
        clp_load_fail(load, error, clp_buf_str(&message));
    clp_buf_free(&message);
    return !error;
}

bool clp_load_read(clp_load *load)
{
    CLP_ASSERT(load->devices); /* clp_load_open has succeeded */
    if (!open_bundle(load))
        return false;
    if (load->bundle.parts)
        load->input = clp_bundle_identity(&load->bundle);
    else if (!read_whole_input(load) || !read_bundle(load))
        return false;
    /* Without escapes there would be no way to ask for a variant whose macro is a string. */
    bool lacks_escapes = load->devices[0].driver->quoting == CLP_QUOTES_NO_ESCAPES;
    if (lacks_escapes && !load->bundle.is_bare && !read_options(load, CLP_QUOTES_USUAL))
        return false;
    return take_late_values(load);
}

bool clp_load_read_table(clp_load *load)
{
    clp_buf error = {0};
    return !load->is_damaged &&
           check_reading(load, clp_bundle_read_table(&load->bundle, &error), &error);
}

bool clp_load_fetch(clp_load *load, const clp_image *image)
{
    clp_buf error = {0};
    return !load->is_damaged &&
           check_reading(load, clp_bundle_fetch(&load->bundle, image, &error), &error);
}

bool clp_load_replace_input(clp_load *load, clp_buf bundle)
{
    clp_bundle_free(&load->bundle);
    clp_buf_free(&load->file);
    load->is_damaged = false;
    load->file = bundle;
    load->input = clp_buf_span(&load->file);
    return read_bundle(load);
}

bool clp_load_read_options(clp_load *load)
{
    return read_options(load, load->devices[0].driver->quoting);
}

bool clp_load_open(clp_load *load, cl_context context, const clpipe_options *options)
{
    *load = (clp_load){.context = context};
    if (!copy_request(load, options) || !check_request(load))
        return false;
    if (!list_devices(load) || !query_devices(load))
        return false;
    return clp_load_read_options(load);
}

void clp_load_close(clp_load *load)
{
    for (size_t i = 0; load->devices && i < load->device_count; i++)
        clp_device_free(&load->devices[i]);
    free(load->devices);
    clp_os_close(&load->opened);
    clp_bundle_free(&load->bundle);
    clp_list_free(&load->options);
    clp_list_free(&load->compared);
    clp_list_free(&load->shared);
    clp_buf *texts[] = {&load->all_ids,        &load->file,  &load->source,
                        &load->source_options, &load->steps, &load->build_log,
                        &load->built_options};
    for (size_t i = 0; i < CLP_COUNT(texts); i++)
        clp_buf_free(texts[i]);
}

void clp_load_begin_trial(const clp_load *load, clp_load *trial)
{
    *trial = *load;
    trial->steps = (clp_buf){0};
    trial->build_log = (clp_buf){0};
    trial->built_options = (clp_buf){0};
}

void clp_load_end_trial(clp_load *trial)
{
    clp_buf_free(&trial->steps);
    clp_buf_free(&trial->build_log);
    clp_buf_free(&trial->built_options);
}
