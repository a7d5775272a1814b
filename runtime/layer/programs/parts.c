#include "layer/programs/parts.h"

#include "layer/common/device_set.h"
#include "layer/common/settings.h"
#include "layer/common/warning.h"

#include <stdlib.h>

static cl_program create_from_text(cl_context context, clp_span text, cl_int *err)
{
    return clp_cl->clCreateProgramWithSource(context, 1, &text.data, &text.size, err);
}

/* A header of the layer's may be in use on other threads, so its `native` is left alone, and the
 * driver gets a new program with the same text. */
static cl_program drivers_header(cl_program handle, cl_int *err)
{
    const layer_program *header = layer_find(handle);
    if (!header)
        return handle;
    return create_from_text(header->context, clp_buf_span(&header->source), err);
}

cl_int layer_compile_below(cl_program program, cl_uint count, const cl_device_id *devices,
                           const char *options, const layer_headers *headers, layer_notify notify,
                           void *user)
{
    cl_program *given = clp_zalloc(headers->count, sizeof(cl_program));
    if (!given)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; !error && headers->programs && i < headers->count; i++)
        given[i] = drivers_header(headers->programs[i], &error);
    if (!error)
        error = clp_cl->clCompileProgram(program, count, devices, options, headers->count,
                                         headers->programs ? given : NULL, headers->names, notify,
                                         user);
    for (cl_uint left = headers->count; headers->programs && left > 0; left--) {
        cl_program header = given[left - 1];
        bool is_made_here = header && header != headers->programs[left - 1];
        if (is_made_here)
            clp_cl->clReleaseProgram(header);
    }
    free(given);
    return error;
}

cl_int layer_compile_native(layer_program *program, const char *options,
                            const layer_headers *headers)
{
    cl_int error;
    cl_program native = layer_native(program, &error);
    if (error)
        return error;
    const clp_buf *devices = &program->build.devices;
    return layer_compile_below(native, layer_id_count(devices), layer_ids(devices), options,
                               headers, NULL, NULL);
}

/* Sets `*object` even if the compile fails. */
static cl_int compile_object(const layer_program *program, const layer_object *kept,
                             cl_program *object)
{
    const clp_buf *devices = &program->build.devices;
    cl_int error = CL_SUCCESS;
    *object = create_from_text(program->context, clp_buf_span(&kept->text), &error);
    if (!*object)
        return error;
    return clp_cl->clCompileProgram(*object, layer_id_count(devices), layer_ids(devices),
                                    clp_buf_str(&kept->options), 0, NULL, NULL, NULL, NULL);
}

/* Sets the build's `built` to the object, or to the library that is linked from the objects. */
static cl_int compile_put_off(layer_program *program)
{
    layer_build *build = &program->build;
    cl_uint count = (cl_uint)build->objects.count;
    bool is_library = build->part_type == CL_PROGRAM_BINARY_TYPE_LIBRARY;
    CLP_ASSERT(!build->built && (is_library || count == 1));
    cl_program *objects = clp_zalloc(count, sizeof(cl_program));
    if (!objects)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; !error && i < count; i++)
        error = compile_object(program, &build->objects.items[i], &objects[i]);
    if (!error && is_library) {
        build->built = clp_cl->clLinkProgram(program->context, layer_id_count(&build->devices),
                                             layer_ids(&build->devices), build->options.data, count,
                                             objects, NULL, NULL, &error);
    } else if (!error) {
        build->built = objects[0];
        objects[0] = NULL;
    }
    for (cl_uint left = count; left > 0; left--)
        if (objects[left - 1])
            clp_cl->clReleaseProgram(objects[left - 1]);
    free(objects);
    return error;
}

bool layer_forbids_driver(void)
{
    const layer_settings *settings = layer_settings_get();
    return settings->strict && !settings->flags;
}

cl_program layer_part(layer_program *program, cl_int *err)
{
    layer_build *build = &program->build;
    bool is_put_off = !build->built && build->is_put_off;
    *err = CL_SUCCESS;
    if (is_put_off && layer_forbids_driver()) {
        layer_warn("the application needs the driver's own code for an object, which --strict "
                   "rules out with --bundles");
        *err = CL_INVALID_OPERATION;
    } else if (is_put_off) {
        *err = compile_put_off(program);
    } else if (build->has_failed) {
        *err = CL_INVALID_OPERATION;
    }
    if (*err)
        return NULL;
    if (build->built)
        return build->built;
    return layer_native(program, err);
}
