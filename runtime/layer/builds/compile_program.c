/* clCompileProgram. An object is the driver's, built or from the cache, since only the driver can
 * give its binary. With flags, clpipe compiles it too. With bundles, compiling is put off. */
#include "layer/layer.h"

static void add_bitcode(layer_job *job)
{
    layer_build *b = &job->program->build;
    size_t drivers_log = b->log.size;
    clp_buf bitcode = {0};
    clp_span source = layer_text(job->program);
    clp_compile_request request = {
        .goal = CLP_MAKE_OBJECT, .source = &source, .forms = CLP_FORM_BIT(CLP_SPIR)};
    clp_buf_truncate(&job->problem, 0);
    if (job->lacks_headers)
        clp_buf_puts(&job->problem, clp_buf_str(&job->unknown_inputs));
    if (!job->lacks_headers && layer_compile_cached(job, request, &bitcode))
        layer_add_unit(&b->objects, clp_buf_span(&bitcode), "");
    else
        layer_warn("clpipe cannot compile an object: %s", clp_buf_str(&job->problem));
    clp_buf_truncate(&b->log, drivers_log);
    clp_buf_free(&bitcode);
}

static cl_int compile(layer_program *p, const char *options, const layer_headers *headers)
{
    const layer_settings *settings = layer_settings_get();
    layer_build *b = &p->build;
    layer_job job;
    cl_int error = CL_SUCCESS;
    bool is_open = layer_job_open(&job, p, options, headers);
    if (is_open)
        layer_name(&job);
    if (is_open && settings->capture)
        layer_capture(&job, settings->capture);
    if (is_open && job.name.size)
        clp_list_add(&b->object_names, job.name.data);
    if (is_open && settings->bundles && !settings->flags && layer_has_captured_object(&job)) {
        layer_add_unit(&b->put_off, clp_buf_span(&job.flat), clp_buf_str(&b->options));
        error = b->put_off.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    } else if (settings->strict && !settings->flags) {
        error = layer_refuse(&job, is_open ? CL_COMPILE_PROGRAM_FAILURE : job.error);
    } else {
        error = is_open ? layer_build_from_source(&job, options)
                        : layer_compile_native(p, options, headers);
        if (!error && is_open && settings->flags)
            add_bitcode(&job);
    }
    b->is_part = !error;
    return layer_job_close(&job, error);
}

static bool are_valid(const layer_headers *h)
{
    bool is_valid = h->count ? h->programs && h->names : !h->programs && !h->names;
    for (cl_uint i = 0; is_valid && i < h->count; i++)
        is_valid = h->programs[i] && h->names[i];
    return is_valid;
}

static cl_int compile_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                              const char *options, cl_uint header_count, const cl_program *programs,
                              const char **names, layer_notify notify, void *user)
{
    layer_program *p = layer_find(handle);
    layer_headers headers = {header_count, programs, names};
    cl_int error = CL_SUCCESS;
    if (p)
        clp_os_lock(&p->lock);
    if (p && !(error = layer_check_build(p, count, devices, notify, user)) && !are_valid(&headers))
        handle = layer_native(p, &error); /* the driver has the right error for this */
    bool is_ours = p && !error && are_valid(&headers);
    if (is_ours && !(error = layer_begin(p, count, devices, options))) {
        p->build.type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
        error = compile(p, options, &headers);
    }
    if (p)
        clp_os_unlock(&p->lock);
    if (!is_ours && !error)
        return layer_compile_below(handle, count, devices, options, &headers, notify, user);
    if (is_ours && notify && (!error || error == CL_COMPILE_PROGRAM_FAILURE))
        notify(handle, user);
    return error;
}

void layer_add_objects(cl_icd_dispatch *table)
{
    table->clCompileProgram = compile_program;
}
