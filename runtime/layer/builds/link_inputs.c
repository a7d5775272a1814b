#include "layer/builds/link_inputs.h"

#include "cache/key.h"
#include "layer/common/device_set.h"

#include <stdlib.h>

/* Leaves `*err` alone for a program of the driver's. */
static cl_program drivers_input(cl_program handle, cl_int *err)
{
    layer_program *input = layer_find(handle);
    if (!input)
        return handle;
    clp_os_lock(&input->lock);
    cl_program part = layer_part(input, err);
    clp_os_unlock(&input->lock);
    return part;
}

cl_program layer_link_below(const layer_link_call *call, layer_notify notify, void *user,
                            cl_int *err)
{
    cl_program linked = NULL;
    cl_program *given = clp_zalloc(call->input_count, sizeof(cl_program));
    *err = given ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; !*err && call->inputs && i < call->input_count; i++)
        given[i] = drivers_input(call->inputs[i], err);
    if (!*err)
        linked = clp_cl->clLinkProgram(call->context, call->device_count, call->devices,
                                       call->options, call->input_count,
                                       call->inputs ? given : NULL, notify, user, err);
    free(given);
    return linked;
}

static bool is_part_for(layer_program *input, const layer_program *link)
{
    clp_os_lock(&input->lock);
    bool is_part = input->build.is_part && input->context == link->context;
    for (cl_uint i = 0; is_part && i < layer_id_count(&link->devices); i++)
        is_part = layer_has_device(&input->build.devices, layer_ids(&link->devices)[i]);
    clp_os_unlock(&input->lock);
    return is_part;
}

bool layer_inputs_suit(const layer_link_call *call, const layer_program *link)
{
    for (cl_uint i = 0; i < call->input_count; i++) {
        layer_program *input = layer_find(call->inputs[i]);
        if (input && !is_part_for(input, link))
            return false;
    }
    return true;
}

bool layer_inputs_have_il(const layer_link_call *call)
{
    bool has_il = false;
    for (cl_uint i = 0; !has_il && call->inputs && i < call->input_count; i++) {
        layer_program *input = layer_find(call->inputs[i]);
        if (!input)
            continue;
        clp_os_lock(&input->lock);
        has_il = input->build.has_il || layer_is_from_il(input);
        clp_os_unlock(&input->lock);
    }
    return has_il;
}

bool layer_gather_inputs(const layer_link_call *call, layer_build *build)
{
    /* How many inputs have names, have objects, and were put off. */
    cl_uint named = 0, compiled = 0, put_off = 0;
    for (cl_uint i = 0; i < call->input_count; i++) {
        layer_program *input = layer_find(call->inputs[i]);
        if (!input) {
            build->has_binary_input = true;
            continue;
        }
        clp_os_lock(&input->lock);
        const layer_build *part = &input->build;
        if (part->has_binary_input)
            build->has_binary_input = true;
        if (part->object_names.count)
            named++;
        if (part->objects.count)
            compiled++;
        if (part->is_put_off)
            put_off++;
        clp_list_extend(&build->object_names, &part->object_names);
        layer_objects_extend(&build->objects, &part->objects);
        if (part->why_no_bitcode.size)
            clp_buf_puts(&build->why_no_bitcode, part->why_no_bitcode.data);
        clp_os_unlock(&input->lock);
    }
    if (named < call->input_count || build->object_names.failed)
        clp_list_free(&build->object_names);
    if (compiled < call->input_count)
        layer_objects_free(&build->objects);
    return put_off == call->input_count;
}

/* False if the input has no entry in the cache, and was not put off. */
static bool identify_by_origin(cl_program handle, clp_buf *identity)
{
    layer_program *input = layer_find(handle);
    if (!input)
        return false;
    clp_os_lock(&input->lock);
    const clp_lookup *lookup = &input->build.lookup;
    bool has_entry = lookup->is_hit || lookup->is_saved;
    if (has_entry)
        clp_key_add(identity, "entry", clp_span_of(lookup->keys.items[0]));
    bool is_put_off = input->build.is_put_off;
    if (is_put_off)
        layer_objects_identify(&input->build.objects, identity);
    clp_os_unlock(&input->lock);
    return has_entry || is_put_off;
}

static bool identify_by_binaries(cl_program handle, const clp_load *load, clp_buf *identity)
{
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; !error && i < load->device_count; i++) {
        clp_buf binary = {0};
        cl_program part = drivers_input(handle, &error);
        if (!error)
            error = clp_program_binary(part, load->ids[i], &binary);
        clp_key_add(identity, "binary", clp_buf_span(&binary));
        clp_buf_free(&binary);
    }
    return !error;
}

bool layer_identify_inputs(const layer_link_call *call, const clp_load *load, clp_buf *identity)
{
    for (cl_uint i = 0; i < call->input_count; i++) {
        bool is_known = identify_by_origin(call->inputs[i], identity);
        if (!is_known)
            is_known = identify_by_binaries(call->inputs[i], load, identity);
        if (!is_known || identity->failed)
            return false;
    }
    return true;
}
