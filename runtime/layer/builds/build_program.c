/* clBuildProgram: from a captured program's bundle, through clpipe, from the cache, or by the
 * driver, whichever the settings allow first. */
#include "cache/key.h"
#include "layer/layer.h"
#include "load/handover.h"
#include "source/build_options.h"

static cl_int build_native(layer_program *p, const clp_buf *devices, const char *options)
{
    cl_int error;
    cl_program native = layer_native(p, &error);
    return error ? error
                 : clp_cl->clBuildProgram(native, layer_id_count(devices), layer_ids(devices),
                                          options, NULL, NULL);
}

cl_int layer_build_from_source(layer_job *job, const char *options)
{
    layer_program *p = job->program;
    layer_build *b = &p->build;
    clp_buf identity = {0};
    clp_key_add(&identity, job->headers ? "object" : "layer",
                clp_span_of(job->load.source_key.digest.hex));
    for (cl_uint i = 0; job->headers && i < job->headers->count; i++)
        clp_key_add(&identity, "header", clp_span_of(job->headers->names[i]));
    bool is_hit = layer_find_cached(
        job, clp_buf_span(&identity),
        identity.failed ? "out of memory" : clp_buf_str(&job->unknown_inputs), job->start);
    clp_buf_free(&identity);
    if (is_hit)
        return CL_SUCCESS;
    double start = clp_os_seconds();
    cl_int error = job->headers ? layer_compile_native(p, options, job->headers)
                                : build_native(p, &b->devices, options);
    if (error) {
        layer_count("failure", 0);
        return error;
    }
    layer_note_built(job, options ? options : "", start);
    b->lookup.is_usable = clp_policy_saves(&b->lookup, p->native, CLP_AFTER_LAUNCHES);
    clp_lookup_check_source(&b->lookup, layer_text(p), &job->load.options, &job->load.source_key);
    if (b->lookup.is_usable && !b->type)
        layer_describe(p->native, &b->lookup.kernels);
    layer_finish(job, p->native, "source", start);
    return CL_SUCCESS;
}

/* The recorder must be told which arguments are buffers. */
static cl_int build_to_record(layer_job *job, const char *options)
{
    clp_buf more = {0};
    clp_buf_printf(&more, "%s -cl-kernel-arg-info", options ? options : "");
    clp_options_add(&job->load.options, "-cl-kernel-arg-info");
    cl_int error = more.failed ? CL_OUT_OF_HOST_MEMORY : layer_build_from_source(job, more.data);
    clp_buf_free(&more);
    return error;
}

static cl_int build(layer_program *p, const char *options)
{
    const layer_settings *settings = layer_settings_get();
    layer_job job;
    bool is_open = layer_job_open(&job, p, options, NULL);
    if (settings->serves && layer_text(p).size < p->source.size)
        layer_warn(
            "PyOpenCL's own cache will keep clpipe's code for other runs; set PYOPENCL_NO_CACHE=1");
    if (is_open)
        layer_name(&job);
    if (is_open && settings->capture)
        layer_capture(&job, settings->capture);
    if (is_open && settings->record && layer_capture(&job, settings->record))
        clp_buf_puts(&p->build.recorded_as, job.name.data);
    bool lacks_copy = is_open && !layer_load_copies(&job);
    bool is_served = is_open && !lacks_copy &&
                     ((settings->bundles && layer_serve_captured(&job)) ||
                      (settings->flags && layer_serve_compiled(&job)));
    cl_int error = CL_SUCCESS;
    if (!is_served && (settings->strict || lacks_copy)) {
        error = layer_refuse(&job, job.error);
    } else if (!is_served) {
        clp_buf_truncate(&p->build.log, 0);
        error = !is_open           ? build_native(p, &p->build.devices, options)
                : settings->record ? build_to_record(&job, options)
                                   : layer_build_from_source(&job, options);
        if (!error && settings->serves)
            layer_note_fallback(&job);
    }
    return layer_job_close(&job, error);
}

cl_int layer_check_build(layer_program *p, cl_uint count, const cl_device_id *devices,
                         layer_notify notify, void *user)
{
    if (!count != !devices || (user && !notify))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (!layer_listed_device(p, devices[i]))
            return CL_INVALID_DEVICE;
    return layer_has_kernels(p) || !p->source.size ? CL_INVALID_OPERATION : CL_SUCCESS;
}

/* One program cannot be made of images with different options, so the driver builds it all. */
static cl_int build_mixed(layer_program *p, const clp_buf *wanted, const char *options)
{
    const layer_settings *settings = layer_settings_get();
    layer_job job = {.program = p, .failed_allocations = layer_failed_allocations()};
    clp_fail(&job.problem, "the program is built with different options for different devices");
    cl_int error = settings->strict ? layer_refuse(&job, CL_BUILD_PROGRAM_FAILURE)
                                    : build_native(p, wanted, options);
    if (!error && settings->serves)
        layer_note_fallback(&job);
    if (!error)
        layer_count("source", 0);
    return layer_job_close(&job, error);
}

/* Devices that were built for before stay built. */
static cl_int build_for(layer_program *p, const clp_buf *wanted, const char *options)
{
    layer_build *b = &p->build;
    clp_buf others = {0};
    for (cl_uint i = 0; !b->has_failed && !b->type && i < layer_id_count(&b->devices); i++)
        if (!layer_has_device(wanted, layer_ids(&b->devices)[i]))
            clp_buf_add(&others, &layer_ids(&b->devices)[i], sizeof(cl_device_id));
    bool is_mixed = others.size &&
                    (b->is_mixed || !clp_equal(clp_buf_str(&b->options), options ? options : ""));
    if (others.failed || wanted->failed) {
        clp_buf_free(&others);
        return CL_OUT_OF_HOST_MEMORY;
    }
    if (is_mixed && b->built && !layer_settings_get()->strict)
        build_native(p, &others, clp_buf_str(&b->options));
    layer_reset(p);
    b->devices = others;
    b->is_mixed = is_mixed;
    clp_buf_add(&b->devices, wanted->data, wanted->size);
    clp_buf_puts(&b->options, options ? options : "");
    b->has_failed = b->devices.failed || b->options.failed;
    if (b->has_failed)
        return CL_OUT_OF_HOST_MEMORY;
    return is_mixed ? build_mixed(p, wanted, options) : build(p, options);
}

/* An application with a cache of its own brings back the binary that the layer gave it. That may
 * need options which the driver's own would not. */
static cl_int build_binary(cl_program handle, cl_uint count, const cl_device_id *devices,
                           const char *given, layer_notify notify, void *user)
{
    clp_buf binary = {0}, options = {0};
    unsigned failed_before = layer_failed_allocations();
    cl_device_id device = clp_program_first_device(handle);
    const clp_driver *driver = clp_driver_of_device(device);
    if (driver->binary_options && !clp_program_binary(handle, device, &binary))
        clp_handover_binary_options(driver, clp_buf_span(&binary), given ? given : "", &options);
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    if (layer_failed_allocations() == failed_before)
        error = clp_cl->clBuildProgram(handle, count, devices, options.size ? options.data : given,
                                       notify, user);
    clp_buf_free(&binary);
    clp_buf_free(&options);
    return error;
}

static cl_int build_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                            const char *options, layer_notify notify, void *user)
{
    layer_program *p = layer_find(handle);
    if (!p)
        return build_binary(handle, count, devices, options, notify, user);
    clp_buf wanted = {0};
    clp_os_lock(&p->lock);
    cl_int error = layer_check_build(p, count, devices, notify, user);
    bool has_begun = !error;
    if (has_begun) {
        for (cl_uint i = 0; i < count; i++) {
            cl_device_id listed = layer_listed_device(p, devices[i]);
            if (!layer_has_device(&wanted, listed))
                clp_buf_add(&wanted, &listed, sizeof(cl_device_id));
        }
        error = build_for(p, count ? &wanted : &p->devices, options);
    }
    clp_os_unlock(&p->lock);
    clp_buf_free(&wanted);
    if (notify && has_begun)
        notify(handle, user);
    return error;
}

void layer_add_building(cl_icd_dispatch *table)
{
    table->clBuildProgram = build_program;
}
