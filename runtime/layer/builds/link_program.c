/* clLinkProgram: from a captured link's bundle, through clpipe, from the cache, or by the driver,
 * whichever the settings allow first. */
#include "cache/key.h"
#include "layer/layer.h"

#include <stdlib.h>

/* The application's call. */
typedef struct {
    cl_context context;
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    cl_uint count;
    const cl_program *inputs;
} link_call;

static cl_program drivers_input(cl_program handle, cl_int *err)
{
    layer_program *p = layer_find(handle);
    if (!p)
        return handle;
    clp_os_lock(&p->lock);
    cl_program part = layer_part(p, err);
    clp_os_unlock(&p->lock);
    return part;
}

static cl_program link_below(const link_call *call, layer_notify notify, void *user, cl_int *err)
{
    cl_program *given = clp_zalloc(call->count, sizeof(cl_program)), linked = NULL;
    *err = given ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; !*err && call->inputs && i < call->count; i++)
        given[i] = drivers_input(call->inputs[i], err);
    if (!*err)
        linked =
            clp_cl->clLinkProgram(call->context, call->device_count, call->devices, call->options,
                                  call->count, call->inputs ? given : NULL, notify, user, err);
    free(given);
    return linked;
}

static bool is_part_for(layer_program *input, const layer_program *p)
{
    clp_os_lock(&input->lock);
    bool is_part = input->build.is_part && input->context == p->context;
    for (cl_uint i = 0; is_part && i < layer_id_count(&p->devices); i++)
        is_part = layer_has_device(&input->build.devices, layer_ids(&p->devices)[i]);
    clp_os_unlock(&input->lock);
    return is_part;
}

/* The program that the link will be, or NULL for a call that is left to the driver: one with no
 * input of ours, or with a fault that the driver must name. */
static layer_program *begin_link(const link_call *call)
{
    cl_int error;
    bool has_ours = false, is_valid = call->inputs && !call->device_count == !call->devices;
    for (cl_uint i = 0; is_valid && i < call->count; i++) {
        const layer_program *input = layer_find(call->inputs[i]);
        has_ours |= input && input->context == call->context;
        is_valid = call->inputs[i] != NULL;
    }
    layer_program *p = is_valid && has_ours ? layer_new(call->context, &error) : NULL;
    if (!p)
        return NULL;
    for (cl_uint i = 0; is_valid && i < call->device_count; i++)
        is_valid = layer_listed_device(p, call->devices[i]) != NULL;
    is_valid = is_valid && !layer_begin(p, call->device_count, call->devices, call->options);
    clp_buf_truncate(&p->devices, 0);
    clp_buf_add(&p->devices, p->build.devices.data, p->build.devices.size);
    is_valid = is_valid && !p->devices.failed;
    for (cl_uint i = 0; is_valid && i < call->count; i++) {
        layer_program *input = layer_find(call->inputs[i]);
        is_valid = !input || is_part_for(input, p);
    }
    if (!is_valid)
        layer_discard(p);
    return is_valid ? p : NULL;
}

static void add_units(clp_bundle *all, const clp_bundle *more)
{
    for (size_t i = 0; i < more->count; i++)
        layer_add_unit(all, more->images[i].data, more->images[i].options);
}

/* The link has names, bitcode or texts for its objects only if every input has them. */
static void gather(layer_build *b, const link_call *call)
{
    cl_uint named = 0, compiled = 0, put_off = 0;
    for (cl_uint i = 0; i < call->count; i++) {
        layer_program *input = layer_find(call->inputs[i]);
        b->has_binary_input |= !input;
        if (!input)
            continue;
        clp_os_lock(&input->lock);
        const layer_build *part = &input->build;
        b->has_binary_input |= part->has_binary_input;
        named += part->object_names.count != 0;
        compiled += part->objects.count != 0;
        put_off += part->put_off.count != 0;
        clp_list_extend(&b->object_names, &part->object_names);
        add_units(&b->objects, &part->objects);
        if (b->type == CL_PROGRAM_BINARY_TYPE_LIBRARY)
            add_units(&b->put_off, &part->put_off);
        clp_os_unlock(&input->lock);
    }
    if (named < call->count || b->object_names.failed)
        clp_list_free(&b->object_names);
    if (compiled < call->count || b->objects.failed)
        clp_bundle_free(&b->objects);
    if (put_off < call->count || b->put_off.failed)
        clp_bundle_free(&b->put_off);
}

/* An input is known by its entry in the cache, or else by its binary. */
static bool identify_input(const layer_job *job, cl_program handle, clp_buf *identity)
{
    layer_program *p = layer_find(handle);
    bool has_entry = false;
    if (p) {
        clp_os_lock(&p->lock);
        const clp_lookup *lookup = &p->build.lookup;
        if ((has_entry = lookup->is_hit || lookup->is_saved))
            clp_key_add(identity, "entry", clp_span_of(lookup->keys.items[0]));
        clp_os_unlock(&p->lock);
    }
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; !has_entry && !error && i < job->load.device_count; i++) {
        clp_buf binary = {0};
        cl_program part = drivers_input(handle, &error);
        error = error ? error : clp_program_binary(part, job->load.ids[i], &binary);
        clp_key_add(identity, "binary", clp_buf_span(&binary));
        clp_buf_free(&binary);
    }
    return !error && !identity->failed;
}

static cl_int link_cached(layer_job *job, const link_call *call)
{
    layer_program *p = job->program;
    clp_buf identity = {0};
    clp_store store;
    double start = clp_os_seconds();
    clp_store_open(NULL, &store);
    bool is_known = store.is_on && !job->load.devices[0].driver->loads_binaries_slowly;
    clp_store_close(&store);
    clp_buf_puts(&identity, "link\n");
    for (cl_uint i = 0; is_known && i < call->count; i++)
        is_known = identify_input(job, call->inputs[i], &identity);
    bool is_hit = layer_find_cached(
        job, clp_buf_span(&identity),
        is_known ? clp_buf_str(&job->unknown_inputs) : "an input of the link has no key", start);
    clp_buf_free(&identity);
    if (is_hit)
        return CL_SUCCESS;
    cl_int error;
    start = clp_os_seconds();
    p->native = link_below(call, NULL, NULL, &error);
    if (error) {
        layer_count("failure", 0);
        return error;
    }
    layer_note_built(job, "", start);
    if (!p->build.type && clp_policy_saves(&p->build.lookup, p->native, CLP_AFTER_LAUNCHES))
        layer_describe(p->native, &p->build.lookup.kernels);
    layer_finish(job, p->native, "source", start);
    return CL_SUCCESS;
}

static cl_int link_library(layer_job *job, const link_call *call)
{
    layer_build *b = &job->program->build;
    b->type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
    gather(b, call);
    cl_int error = b->put_off.count ? CL_SUCCESS : link_cached(job, call);
    b->is_part = !error;
    return error;
}

/* With flags, the driver has the objects too, so it can say whether the call has a fault. */
static cl_int ask_driver(const link_call *call, layer_program *p)
{
    cl_int error;
    cl_program linked = link_below(call, NULL, NULL, &error);
    if (error) {
        p->native = linked;
        layer_count("failure", 0);
    } else {
        clp_cl->clReleaseProgram(linked);
    }
    return error;
}

static cl_int link_executable(layer_job *job, const link_call *call)
{
    const layer_settings *settings = layer_settings_get();
    layer_build *b = &job->program->build;
    gather(b, call);
    layer_name(job);
    if (settings->capture)
        layer_capture(job, settings->capture);
    if (settings->bundles && layer_serve_captured(job))
        return CL_SUCCESS;
    /* Drivers refuse some of the link options that the specification lists. */
    bool asks_first = settings->flags && job->load.options.count && !layer_has_linked_before(job);
    cl_int error = asks_first ? ask_driver(call, job->program) : CL_SUCCESS;
    if (error || (settings->flags && layer_serve_linked(job)))
        return error;
    /* No compiler of ours can read the driver's binaries, so --strict cannot ask for that. */
    if (settings->strict && !(settings->flags && b->has_binary_input)) {
        error = settings->flags && !asks_first ? ask_driver(call, job->program) : CL_SUCCESS;
        return error ? error : layer_refuse(job, CL_LINK_PROGRAM_FAILURE);
    }
    clp_buf_truncate(&b->log, 0);
    error = link_cached(job, call);
    if (!error && settings->serves)
        layer_note_fallback(job);
    return error;
}

static cl_int link_ours(layer_program *p, const link_call *call)
{
    layer_job job;
    cl_int error;
    clp_os_lock(&p->lock);
    p->is_linked = true;
    if (!layer_job_open(&job, p, call->options, NULL))
        p->native = link_below(call, NULL, NULL, &error);
    else if (clp_list_has(&job.load.options, "-create-library"))
        error = link_library(&job, call);
    else
        error = link_executable(&job, call);
    if (!p->build.is_part)
        clp_bundle_free(&p->build.objects);
    error = layer_job_close(&job, error);
    clp_os_unlock(&p->lock);
    return error;
}

/* A link that failed still gives a program, if that has a log to read. */
static bool leaves_program(const layer_program *p, cl_int error)
{
    if (error == CL_OUT_OF_HOST_MEMORY)
        return false;
    return !error || p->native || p->build.has_failed;
}

static cl_program link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                               const char *options, cl_uint input_count, const cl_program *inputs,
                               layer_notify notify, void *user, cl_int *err)
{
    link_call call = {context, count, devices, options, input_count, inputs};
    unsigned failed_before = layer_failed_allocations();
    layer_program *p = notify || !user ? begin_link(&call) : NULL;
    cl_int error;
    cl_program linked = (cl_program)p;
    if (p)
        error = link_ours(p, &call);
    else if (layer_failed_allocations() != failed_before)
        error = CL_OUT_OF_HOST_MEMORY;
    else
        linked = link_below(&call, notify, user, &error);
    if (p && !leaves_program(p, error)) {
        layer_discard(p);
        linked = NULL;
    } else if (p && notify) {
        notify(linked, user);
    }
    if (err)
        *err = error;
    return linked;
}

void layer_add_linking(cl_icd_dispatch *table)
{
    table->clLinkProgram = link_program;
}
