#include "layer/builds/link_program.h"

#include "layer/builds/by_bundle.h"
#include "layer/builds/by_clpipe.h"
#include "layer/builds/by_il.h"
#include "layer/builds/capture.h"
#include "layer/builds/link_inputs.h"
#include "layer/builds/outcomes.h"
#include "layer/common/settings.h"
#include "layer/common/summary.h"
#include "layer/programs/argument_info.h"
#include "load/policy.h"

/* Whether the call's lists are well formed, and have an input of the layer's. */
static bool is_for_layer(const layer_link_call *call)
{
    if (!call->inputs || (call->device_count == 0) != (call->devices == NULL))
        return false;
    bool has_own_input = false;
    for (cl_uint i = 0; i < call->input_count; i++) {
        if (!call->inputs[i])
            return false;
        const layer_program *input = layer_find(call->inputs[i]);
        if (input && input->context == call->context)
            has_own_input = true;
    }
    return has_own_input;
}

/* A new program has all devices of its context, but a link has only those that the call names. */
static bool set_devices_and_options(layer_program *link, const layer_link_call *call)
{
    for (cl_uint i = 0; i < call->device_count; i++)
        if (!layer_listed_device(link, call->devices[i]))
            return false;
    if (layer_begin_build(link, call->device_count, call->devices, call->options) != CL_SUCCESS)
        return false;
    return layer_narrow_devices(link);
}

/* The program that the link will be. NULL if memory ran out, and for a call that is left to the
 * driver: one with no input of the layer's, or with a fault that the driver must name. */
static layer_program *begin_link(const layer_link_call *call)
{
    if (!is_for_layer(call))
        return NULL;
    cl_int ignored;
    layer_program *link = layer_new(call->context, &ignored);
    if (!link)
        return NULL;
    if (!set_devices_and_options(link, call) || !layer_inputs_suit(call, link)) {
        layer_discard(link);
        return NULL;
    }
    return link;
}

static bool serve_cached_link(layer_builder *builder, const layer_link_call *call)
{
    double start = clp_os_seconds();
    /* Identifying an input may take the driver's binary, which is slow to get. So that is done only
     * where the link could be cached. */
    clp_store store;
    clp_store_open(NULL, &store);
    bool is_cached = store.is_on && !builder->load.devices[0].driver->why_never_saved;
    clp_store_close(&store);

    clp_buf identity = {0};
    clp_buf_puts(&identity, "link\n");
    const char *unknown_inputs = "an input of the link has no key";
    if (is_cached && layer_identify_inputs(call, &builder->load, &identity))
        unknown_inputs = clp_buf_str(&builder->unknown_inputs);
    bool is_hit = layer_serve_cached(builder, clp_buf_span(&identity), unknown_inputs, start);
    clp_buf_free(&identity);
    return is_hit;
}

/* Gives the link the driver's own code: from the cache, or else by having the driver link. */
static cl_int link_by_driver(layer_builder *builder, const layer_link_call *call)
{
    layer_program *link = builder->program;
    if (serve_cached_link(builder, call))
        return CL_SUCCESS;
    cl_int error;
    double start = clp_os_seconds();
    link->native = layer_link_below(call, NULL, NULL, &error);
    if (error) {
        layer_count("failure", 0);
        return error;
    }
    layer_note_built(builder, "", start);
    clp_lookup *lookup = &link->build.lookup;
    if (!link->build.part_type && clp_policy_saves(lookup, link->native, CLP_AFTER_LAUNCHES))
        layer_describe_kernels(link->native, &lookup->kernels);
    layer_finish(builder, link->native, "source", start);
    return CL_SUCCESS;
}

static cl_int link_library(layer_builder *builder, const layer_link_call *call)
{
    layer_build *build = &builder->program->build;
    build->part_type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
    bool are_put_off = layer_gather_inputs(call, build);
    /* Only the driver's link finds a library's faults, but one that was captured has none. */
    build->is_put_off = are_put_off && !layer_settings_get()->flags;
    cl_int error = CL_SUCCESS;
    if (!build->is_put_off)
        error = link_by_driver(builder, call);
    build->is_part = !error;
    return error;
}

/* A trial link tells whether the driver finds a fault in the call. If so, its program is kept as
 * `native`, for its log. */
static cl_int check_with_driver(layer_program *link, const layer_link_call *call)
{
    cl_int error;
    cl_program trial = layer_link_below(call, NULL, NULL, &error);
    if (error) {
        link->native = trial;
        layer_count("failure", 0);
    } else {
        clp_cl->clReleaseProgram(trial);
    }
    return error;
}

/* After clpipe could not serve an executable. `is_checked` says that check_with_driver has run. */
static cl_int leave_to_driver(layer_builder *builder, const layer_link_call *call, bool is_checked)
{
    const layer_settings *settings = layer_settings_get();
    layer_program *link = builder->program;
    /* No compiler of ours can read the driver's binaries, so --strict cannot ask for that. */
    bool is_excused = settings->flags && link->build.has_binary_input;
    cl_int error = CL_SUCCESS;
    if (settings->strict && !is_excused) {
        /* If the driver would fail too, the application gets the driver's error. */
        if (settings->flags && !is_checked)
            error = check_with_driver(link, call);
        if (error)
            return error;
        return layer_refuse(builder, CL_LINK_PROGRAM_FAILURE);
    }
    clp_buf_truncate(&link->build.log, 0); /* drops what clpipe's compiler said */
    error = link_by_driver(builder, call);
    if (!error && settings->serves)
        layer_note_fallback(builder);
    return error;
}

static cl_int link_executable(layer_builder *builder, const layer_link_call *call)
{
    const layer_settings *settings = layer_settings_get();
    layer_gather_inputs(call, &builder->program->build);
    layer_name(builder);
    if (settings->capture)
        layer_capture(builder);
    if (settings->bundles && layer_serve_captured(builder))
        return CL_SUCCESS;
    if (!settings->flags)
        return leave_to_driver(builder, call, false);

    /* Drivers refuse some of the link options that the specification lists, and the application
     * must see that. A link that is in the cache has passed the check before. */
    bool needs_check = builder->load.options.count && !layer_has_linked_before(builder);
    if (needs_check) {
        cl_int error = check_with_driver(builder->program, call);
        if (error)
            return error;
    }
    if (layer_serve_linked(builder))
        return CL_SUCCESS;
    return leave_to_driver(builder, call, needs_check);
}

static cl_int link_without_il(layer_program *link, const layer_link_call *call)
{
    layer_builder builder;
    cl_int error;
    if (!layer_builder_open(&builder, link, call->options, NULL))
        link->native = layer_link_below(call, NULL, NULL, &error);
    else if (clp_list_has(&builder.load.options, "-create-library"))
        error = link_library(&builder, call);
    else
        error = link_executable(&builder, call);
    if (!link->build.is_part) /* no later link will need its bitcode */
        layer_objects_free(&link->build.objects);
    return layer_builder_close(&builder, error);
}

static cl_int run_link(layer_program *link, const layer_link_call *call)
{
    clp_os_lock(&link->lock);
    link->is_linked = true;
    cl_int error =
        layer_inputs_have_il(call) ? layer_link_il(link, call) : link_without_il(link, call);
    clp_os_unlock(&link->lock);
    return error;
}

/* A link that failed still gives a program, if that has a log to read. */
static bool leaves_program(const layer_program *link, cl_int error)
{
    if (error == CL_OUT_OF_HOST_MEMORY)
        return false;
    if (link->build.has_il && error == CL_INVALID_LINKER_OPTIONS)
        return false; /* the link has not begun */
    return !error || link->native || link->build.has_failed;
}

/* The error for a call that begin_link has turned down. */
static cl_int fault_of(const layer_link_call *call)
{
    if ((call->device_count == 0) != (call->devices == NULL))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < call->input_count; i++)
        if (!call->inputs[i])
            return CL_INVALID_PROGRAM;
    cl_int error = CL_INVALID_CONTEXT;
    layer_program *link = call->context ? layer_new(call->context, &error) : NULL;
    if (!link)
        return error;
    error = CL_INVALID_OPERATION;
    for (cl_uint i = 0; i < call->device_count; i++)
        if (!layer_listed_device(link, call->devices[i]))
            error = CL_INVALID_DEVICE;
    layer_discard(link);
    return error;
}

/* For a call that the layer does not serve. If it has a fault, the driver has the right error for
 * that, unless it cannot be shown the inputs. */
static cl_program pass_on(const layer_link_call *call, layer_notify notify, void *user, cl_int *err)
{
    if (!layer_inputs_have_il(call))
        return layer_link_below(call, notify, user, err);
    *err = user && !notify ? CL_INVALID_VALUE : fault_of(call);
    return NULL;
}

static cl_program link_inputs(const layer_link_call *call, layer_notify notify, void *user,
                              cl_int *err)
{
    if (user && !notify)
        return pass_on(call, notify, user, err);
    unsigned failed_before = clp_failed_allocations();
    layer_program *link = begin_link(call);
    if (!link && clp_failed_allocations() != failed_before) {
        *err = CL_OUT_OF_HOST_MEMORY;
        return NULL;
    }
    if (!link)
        return pass_on(call, notify, user, err);

    *err = run_link(link, call);
    if (!leaves_program(link, *err)) {
        layer_discard(link);
        return NULL;
    }
    if (notify)
        notify((cl_program)link, user);
    return (cl_program)link;
}

static cl_program link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                               const char *options, cl_uint input_count, const cl_program *inputs,
                               layer_notify notify, void *user, cl_int *err)
{
    layer_link_call call = {context, count, devices, options, input_count, inputs};
    cl_int error;
    cl_program linked = link_inputs(&call, notify, user, &error);
    if (err)
        *err = error;
    return linked;
}

void layer_add_link_program(cl_icd_dispatch *table)
{
    table->clLinkProgram = link_program;
}
