/* clBuildProgram: from a captured program's bundle, through clpipe, from the cache, or by the
 * driver, whichever the settings allow first. */
#include "cache/key.h"
#include "layer/layer.h"

static cl_int build_native(layer_program *p, const clp_buf *devices, const char *options)
{
    cl_int error;
    cl_program native = layer_native(p, &error);
    return error ? error
                 : clp_cl->clBuildProgram(native, layer_id_count(devices), layer_ids(devices),
                                          options, NULL, NULL);
}

static cl_int build_from_source(layer_job *job, const char *options)
{
    layer_program *p = job->program;
    layer_build *b = &p->build;
    double start = clp_os_seconds();
    clp_buf identity = {0};
    clp_key_add(&identity, "layer", clp_span_of(job->load.source_key.digest.hex));
    clp_lookup_open(&b->lookup, &job->load, clp_buf_span(&identity),
                    identity.failed ? "out of memory" : clp_buf_str(&job->unknown_inputs));
    clp_buf_free(&identity);
    if ((b->built = clp_lookup_find(&b->lookup, &job->load))) {
        clp_buf_puts(&b->log, clp_buf_str(&b->lookup.log));
        clp_buf_puts(&b->kernels, clp_buf_str(&b->lookup.kernels));
        layer_finish(b, b->built, "source", 0, start);
        return CL_SUCCESS;
    }
    cl_int error = build_native(p, &b->devices, options);
    if (error) {
        layer_count("failure", 0);
        return error;
    }
    job->load.form = CLP_SOURCE;
    clp_buf_truncate(&job->load.build_log, 0);
    clp_build_string(p->native, job->load.ids[0], CL_PROGRAM_BUILD_LOG, &job->load.build_log);
    clp_lookup_built(&b->lookup, &job->load, options ? options : "", clp_os_seconds() - start);
    b->lookup.is_usable = clp_policy_saves(&b->lookup, p->native, CLP_AFTER_LAUNCHES);
    clp_lookup_check_source(&b->lookup, clp_buf_span(&p->source), &job->load.options,
                            &job->load.source_key);
    if (b->lookup.is_usable)
        layer_describe(p->native, &b->lookup.kernels);
    layer_finish(b, p->native, "source", 0, start);
    return CL_SUCCESS;
}

static cl_int build(layer_program *p, const char *options)
{
    const layer_settings *settings = layer_settings_get();
    layer_job job;
    bool is_open = layer_job_open(&job, p, options);
    if (is_open && settings->capture)
        layer_capture(&job);
    bool is_served = is_open && ((settings->bundles && layer_serve_captured(&job)) ||
                                 (settings->flags && layer_serve_compiled(&job)));
    cl_int error = CL_SUCCESS;
    if (!is_served && settings->strict) {
        error = layer_refuse(&job, job.error);
    } else if (!is_served) {
        clp_buf_truncate(&p->build.log, 0);
        error = is_open ? build_from_source(&job, options)
                        : build_native(p, &p->build.devices, options);
        if (!error && settings->serves)
            layer_note_fallback(&job);
    }
    layer_job_close(&job);
    return error;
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
    layer_job job = {.program = p};
    clp_fail(&job.problem, "the program is built with different options for different devices");
    cl_int error = settings->strict ? layer_refuse(&job, CL_BUILD_PROGRAM_FAILURE)
                                    : build_native(p, wanted, options);
    if (!error && settings->serves)
        layer_note_fallback(&job);
    if (!error)
        layer_count("source", 0);
    layer_job_close(&job);
    return error;
}

/* Devices that were built for before stay built. */
static cl_int build_for(layer_program *p, const clp_buf *wanted, const char *options)
{
    layer_build *b = &p->build;
    clp_buf others = {0};
    for (cl_uint i = 0; !b->has_failed && i < layer_id_count(&b->devices); i++)
        if (!layer_has_device(wanted, layer_ids(&b->devices)[i]))
            clp_buf_add(&others, &layer_ids(&b->devices)[i], sizeof(cl_device_id));
    bool is_mixed = others.size &&
                    (b->is_mixed || !clp_equal(clp_buf_str(&b->options), options ? options : ""));
    if (is_mixed && b->built && !layer_settings_get()->strict)
        build_native(p, &others, clp_buf_str(&b->options));
    layer_reset(p);
    b->devices = others;
    b->is_mixed = is_mixed;
    clp_buf_add(&b->devices, wanted->data, wanted->size);
    clp_buf_puts(&b->options, options ? options : "");
    if (b->devices.failed || b->options.failed)
        return CL_OUT_OF_HOST_MEMORY;
    return is_mixed ? build_mixed(p, wanted, options) : build(p, options);
}

static cl_int build_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                            const char *options, layer_notify notify, void *user)
{
    layer_program *p = layer_find(handle);
    if (!p)
        return clp_cl->clBuildProgram(handle, count, devices, options, notify, user);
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
