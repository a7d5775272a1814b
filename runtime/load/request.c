/* The start and end of a load: its request, devices and input. */
#include "load/load.h"
#include "os/os.h"
#include "source/build_options.h"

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

static bool take_request(clp_load *load, const clpipe_options *options)
{
    enum { SMALLEST = offsetof(clpipe_options, cache) + sizeof(size_t) };
    if (!options || options->struct_size < SMALLEST)
        return clp_load_fail(load, CL_INVALID_VALUE,
                             "the options must start from CLPIPE_OPTIONS_INIT");
    for (size_t i = sizeof *options; i < options->struct_size; i++)
        if (((const char *)options)[i])
            return clp_load_fail(load, CL_INVALID_VALUE,
                                 "an option is set that this libclpipe is too old for");
    memcpy(&load->request, options,
           options->struct_size < sizeof *options ? options->struct_size : sizeof *options);
    const clpipe_options *r = &load->request;
    if (!load->context)
        return clp_load_fail(load, CL_INVALID_CONTEXT, "the context is NULL");
    if (!r->path == !r->data)
        return clp_load_fail(load, CL_INVALID_VALUE, "give either a path or data");
    if ((r->device_count && !r->devices) || (r->spec_constant_count && !r->spec_constants))
        return clp_load_fail(load, CL_INVALID_VALUE, "a list has a count but is NULL");
    return true;
}

static bool parse_options(clp_load *load, clp_quoting quoting, clp_buf *error)
{
    clp_list_free(&load->options);
    clp_buf_free(error);
    return clp_options_parse_as(quoting, load->request.build_options, &load->options, error);
}

/* Text that the driver could not read at all may still be meant for a bundle. */
static bool read_options(clp_load *load, clp_quoting quoting)
{
    clp_buf error = {0};
    bool ok = parse_options(load, quoting, &error) ||
              parse_options(load, CLP_QUOTES_USUAL, &error) ||
              clp_load_fail(load, CL_INVALID_BUILD_OPTIONS, clp_buf_str(&error));
    clp_buf_free(&error);
    return ok;
}

/* Sets load->ids, which may then point into `all`. */
static bool list_devices(clp_load *load, clp_buf *all)
{
    load->ids = load->request.devices;
    load->device_count = load->request.device_count;
    if (load->device_count)
        return true;
    if (clp_context_devices(load->context, all))
        return clp_load_fail(load, CL_INVALID_CONTEXT, "the context does not name its devices");
    load->ids = (const cl_device_id *)(void *)all->data;
    load->device_count = all->size / sizeof(cl_device_id);
    return true;
}

static bool query_devices(clp_load *load)
{
    if (!(load->devices = clp_zalloc(load->device_count, sizeof *load->devices)))
        return clp_load_fail(load, CL_OUT_OF_HOST_MEMORY, "out of memory");
    for (size_t i = 0; i < load->device_count; i++) {
        cl_int error =
            load->ids[i] ? clp_device_query(load->ids[i], &load->devices[i]) : CL_INVALID_DEVICE;
        if (error)
            return clp_load_fail(load, error, "the device is not valid");
    }
    return true;
}

static bool take_late_values(clp_load *load)
{
    const char *declared = "";
    clp_buf error = {0};
    for (size_t i = 0; !*declared && i < load->bundle.count; i++)
        declared = load->bundle.images[i].late;
    load->late.count = 0;
    bool ok = (clp_late_read(&load->late, declared, &error) ||
               clp_load_fail(load, CL_INVALID_BINARY, clp_buf_str(&error))) &&
              (clp_late_take(&load->late, &load->options, &error) ||
               clp_load_fail(load, CL_INVALID_BUILD_OPTIONS, clp_buf_str(&error)));
    clp_buf_free(&error);
    return ok;
}

bool clp_load_read(clp_load *load)
{
    clp_buf *storage = &load->file;
    const clpipe_options *r = &load->request;
    clp_span data = {r->data, r->size};
    int status = r->path ? clp_os_read(r->path, CLP_MAX_FILE_SIZE, storage) : 0;
    if (status)
        return clp_load_fail(load, CL_INVALID_VALUE, strerror(status));
    if (!r->path && (uintptr_t)r->data % sizeof(uint32_t))
        clp_buf_add(storage, r->data, r->size); /* drivers read SPIR-V as words */
    if (storage->data)
        data = clp_buf_span(storage);
    if (!data.size)
        return clp_load_fail(load, CL_INVALID_VALUE, "it is empty");
    clp_buf error = {0};
    bool ok = clp_bundle_read(load->input = data, &load->bundle, &error) ||
              clp_load_fail(load, CL_INVALID_BINARY, clp_buf_str(&error));
    clp_buf_free(&error);
    /* Without escapes there would be no way to ask for a variant whose macro is a string. */
    if (ok && !load->bundle.is_bare && load->devices[0].driver->quoting == CLP_QUOTES_NO_ESCAPES)
        ok = read_options(load, CLP_QUOTES_USUAL);
    return ok && take_late_values(load);
}

bool clp_load_open(clp_load *load, cl_context context, const clpipe_options *options)
{
    *load = (clp_load){.context = context};
    return take_request(load, options) && list_devices(load, &load->all_ids) &&
           query_devices(load) && read_options(load, load->devices[0].driver->quoting);
}

void clp_load_close(clp_load *load)
{
    for (size_t i = 0; load->devices && i < load->device_count; i++)
        clp_device_free(&load->devices[i]);
    free(load->devices);
    clp_bundle_free(&load->bundle);
    clp_list_free(&load->options);
    clp_list_free(&load->compared);
    clp_buf *texts[] = {&load->all_ids,        &load->file,  &load->source,
                        &load->source_options, &load->steps, &load->build_log,
                        &load->built_options};
    for (size_t i = 0; i < CLP_COUNT(texts); i++)
        clp_buf_free(texts[i]);
}
