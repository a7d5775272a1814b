/* clBuildProgram: from a captured program's bundle, through clpipe, from the cache, or by the
 * driver, whichever the settings allow first. */
#include "base/text.h"
#include "cache/key.h"
#include "layer/layer.h"
#include "source/build_options.h"
#include "source/flatten.h"

#include <string.h>

/* The driver has its own order of folders, so here a name that is in two of them is a doubt. */
static void flatten(layer_job *job, const clp_list *options, clp_buf *flat, clp_buf *doubt)
{
    clp_buf clean = {0};
    clp_flattening how = {.options = options, .hide_folders = true};
    if (!clp_clean_text(clp_buf_span(&job->program->source), &clean))
        clp_fail(doubt, "the source is not text");
    else if (clp_flatten(&how, NULL, clp_buf_span(&clean), flat, doubt) &&
             (how.is_open || how.is_ambiguous))
        clp_fail(doubt, how.is_open ? "it is not certain which file an #include means"
                                    : "a header is in two folders");
    else if (!doubt->size && clp_key_covers_source(clp_buf_span(flat), options, doubt) &&
             clean.failed)
        clp_fail(doubt, "out of memory");
    clp_buf_free(&clean);
}

bool layer_job_open(layer_job *job, layer_program *p, const char *options)
{
    const char *flags = layer_settings_get()->flags;
    clpipe_options request = {.struct_size = sizeof request,
                              .data = "",
                              .build_options = options,
                              .devices = layer_ids(&p->build.devices),
                              .device_count = layer_id_count(&p->build.devices)};
    *job = (layer_job){.program = p, .error = CL_BUILD_PROGRAM_FAILURE};
    if (!clp_load_open(&job->load, p->context, &request)) {
        job->error = job->load.error;
        return clp_fail(&job->problem, "%s", clp_buf_str(&job->load.steps));
    }
    job->load.knows_arguments = true;
    if (flags && !clp_split_words(flags, &job->flags))
        return clp_fail(&job->problem, "a quote in CLPIPE_FLAGS is not closed");
    flatten(job, &job->load.options, &job->flat, &job->doubt);
    return true;
}

void layer_job_close(layer_job *job)
{
    clp_load_close(&job->load);
    clp_list_free(&job->flags);
    clp_buf_free(&job->flat);
    clp_buf_free(&job->doubt);
    clp_buf_free(&job->problem);
}

/* Saves now, or after the launches where those add to the binary. */
static void finish(layer_build *b, cl_program program, const char *event, double seconds_saved,
                   double start)
{
    clp_ticket *ticket = &b->ticket;
    b->saves_later =
        !ticket->is_hit && ticket->is_usable && clp_policy_freezes(ticket) && layer_saves_at_exit();
    if (!ticket->is_hit && !b->saves_later && clp_policy_saves(ticket, program, false))
        clp_ticket_save(ticket, program, false);
    double seconds = clp_os_seconds() - start;
    if (ticket->is_hit && ticket->build_seconds > seconds)
        seconds_saved += ticket->build_seconds - seconds;
    clp_ticket_log(ticket, CLP_FORMS[ticket->form].name, seconds);
    layer_count(ticket->is_hit ? "hit" : event, seconds_saved);
}

bool layer_serve_bundle(layer_job *job, clp_span bundle, double seconds_saved)
{
    layer_build *b = &job->program->build;
    clp_list kept = {0};
    clp_buf options = {0};
    for (size_t i = 0; i < job->load.options.count; i++)
        if (clp_option_reaches_back_end(job->load.options.items[i]) &&
            !clp_equal(job->load.options.items[i], "-cl-opt-disable"))
            clp_list_add(&kept, job->load.options.items[i]);
    clp_options_format(&kept, &options);
    clpipe_options request = job->load.request;
    request.data = bundle.data;
    request.size = bundle.size;
    request.build_options = options.data;

    double start = clp_os_seconds();
    clp_load load;
    if (clp_load_open(&load, job->program->context, &request) && clp_load_read(&load)) {
        load.knows_arguments = true;
        b->built = clp_load_program(&load, &b->ticket);
    }
    if (b->built) {
        clp_buf_puts(&b->log, clp_buf_str(&load.build_log));
        if (load.image < load.bundle.count)
            clp_buf_puts(&b->kernels, load.bundle.images[load.image].kernels);
        finish(b, b->built, "image", seconds_saved, start);
    } else {
        clp_fail(&job->problem, "%s", clp_buf_str(&load.steps));
        clp_ticket_free(&b->ticket);
    }
    clp_load_close(&load);
    clp_list_free(&kept);
    clp_buf_free(&options);
    return b->built != NULL;
}

cl_int layer_refuse(layer_job *job, cl_int error)
{
    layer_build *b = &job->program->build;
    b->has_failed = true;
    clp_buf_printf(&b->log, "%s\n", clp_buf_str(&job->problem));
    layer_count("failure", 0);
    return error;
}

void layer_note_fallback(layer_job *job)
{
    layer_build *b = &job->program->build;
    const char *problem = clp_buf_str(&job->problem), *first = strstr(problem, "error: ");
    first = first ? first + strlen("error: ") : problem;
    layer_warn("the driver built a program from source, because: %.*s", (int)strcspn(first, "\n"),
               first);
    if (!b->built)
        clp_build_string(job->program->native, layer_ids(&b->devices)[0], CL_PROGRAM_BUILD_LOG,
                         &b->log);
    clp_buf_printf(&b->log, "\nclpipe: the driver built this from source, because:\n%s\n", problem);
    layer_count("fallback", 0);
}

static cl_int build_native(layer_program *p, const clp_buf *devices, const char *options)
{
    cl_int error;
    cl_program native = layer_native(p, &error);
    return error ? error
                 : clp_cl->clBuildProgram(native, layer_id_count(devices), layer_ids(devices),
                                          options, NULL, NULL);
}

/* The driver read the headers itself, so they must still be what the key covers. */
static bool is_unchanged(layer_job *job)
{
    clp_buf flat = {0}, doubt = {0};
    flatten(job, &job->load.options, &flat, &doubt);
    bool is_same = !doubt.size && clp_equal(clp_buf_str(&flat), clp_buf_str(&job->flat));
    clp_buf_free(&flat);
    clp_buf_free(&doubt);
    return is_same;
}

static cl_int build_from_source(layer_job *job, const char *options)
{
    layer_program *p = job->program;
    layer_build *b = &p->build;
    double start = clp_os_seconds();
    clp_buf identity = {0};
    clp_key_add(&identity, "layer", clp_buf_span(&job->flat));
    if (options && clp_span_find(clp_buf_span(&job->flat), "__FILE__"))
        clp_buf_puts(&identity, options); /* for the folders, which `flat` hides */
    clp_span span = clp_buf_span(&identity);
    clp_buf_puts(&b->ticket.why, clp_buf_str(&job->doubt));
    clp_ticket_open(&b->ticket, &job->load, job->doubt.size || identity.failed ? NULL : &span);
    clp_buf_free(&identity);
    if ((b->built = clp_ticket_find(&b->ticket, &job->load))) {
        clp_buf_puts(&b->log, clp_buf_str(&b->ticket.log));
        clp_buf_puts(&b->kernels, clp_buf_str(&b->ticket.kernels));
        finish(b, b->built, "source", 0, start);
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
    clp_ticket_built(&b->ticket, &job->load, options ? options : "", clp_os_seconds() - start);
    if (clp_policy_saves(&b->ticket, p->native, true) && is_unchanged(job))
        layer_describe(p->native, &b->ticket.kernels);
    else
        b->ticket.is_usable = false;
    finish(b, p->native, "source", 0, start);
    return CL_SUCCESS;
}

static cl_int build(layer_program *p, const char *options)
{
    const layer_settings *settings = layer_settings_get();
    layer_job job;
    bool is_open = layer_job_open(&job, p, options),
         is_wanted = settings->bundles || settings->flags;
    if (is_open && settings->capture)
        layer_capture(&job);
    bool is_served = is_open && ((settings->bundles && layer_serve_captured(&job)) ||
                                 (settings->flags && layer_serve_compiled(&job)));
    cl_int error = CL_SUCCESS;
    if (!is_served && is_wanted && settings->strict) {
        error = layer_refuse(&job, job.error);
    } else if (!is_served) {
        clp_buf_truncate(&p->build.log, 0);
        error = is_open ? build_from_source(&job, options)
                        : build_native(p, &p->build.devices, options);
        if (!error && is_wanted)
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

/* Devices that were built for before stay built. One program cannot be made of images with
 * different options, so that case is left to the driver. */
static cl_int build_for(layer_program *p, const clp_buf *wanted, const char *options)
{
    layer_build *b = &p->build;
    clp_buf others = {0};
    for (cl_uint i = 0; !b->has_failed && i < layer_id_count(&b->devices); i++)
        if (!layer_has_device(wanted, layer_ids(&b->devices)[i]))
            clp_buf_add(&others, &layer_ids(&b->devices)[i], sizeof(cl_device_id));
    bool is_mixed = others.size && !clp_equal(clp_buf_str(&b->options), options ? options : "");
    if (is_mixed && b->built)
        build_native(p, &others, clp_buf_str(&b->options));
    layer_reset(p);
    b->devices = others;
    clp_buf_add(&b->devices, wanted->data, wanted->size);
    /* No application passes a line end alone, so a mixed program stays with the driver. */
    clp_buf_puts(&b->options, is_mixed ? "\n" : options ? options : "");
    if (b->devices.failed || b->options.failed)
        return CL_OUT_OF_HOST_MEMORY;
    if (is_mixed)
        layer_count("fallback", 0);
    return is_mixed ? build_native(p, wanted, options) : build(p, options);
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
