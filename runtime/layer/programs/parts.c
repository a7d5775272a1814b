/* The driver's own compile and link of the parts of a program: objects and libraries. */
#include "layer/layer.h"

#include <stdlib.h>

void layer_add_unit(clp_bundle *units, clp_span data, const char *options)
{
    clp_bundle_add(units,
                   &(clp_image){.data = clp_bundle_keep(units, data),
                                .options = clp_bundle_keep(units, clp_span_of(options)).data});
}

static cl_program create(cl_context context, clp_span text, cl_int *err)
{
    return clp_cl->clCreateProgramWithSource(context, 1, &text.data, &text.size, err);
}

/* A header may be in use on other threads, so the driver gets a copy of it. */
cl_int layer_compile_below(cl_program program, cl_uint count, const cl_device_id *devices,
                           const char *options, const layer_headers *headers, layer_notify notify,
                           void *user)
{
    cl_program *given = clp_zalloc(headers->count, sizeof(cl_program));
    cl_int error = given ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    cl_uint made = 0;
    for (; !error && headers->programs && made < headers->count; made++) {
        const layer_program *header = layer_find(headers->programs[made]);
        given[made] = header ? create(header->context, clp_buf_span(&header->source), &error)
                             : headers->programs[made];
    }
    if (!error)
        error = clp_cl->clCompileProgram(program, count, devices, options, headers->count,
                                         headers->programs ? given : NULL, headers->names, notify,
                                         user);
    while (made--)
        if (given[made] && given[made] != headers->programs[made])
            clp_cl->clReleaseProgram(given[made]);
    free(given);
    return error;
}

cl_int layer_compile_native(layer_program *p, const char *options, const layer_headers *headers)
{
    cl_int error;
    cl_program native = layer_native(p, &error);
    return error ? error
                 : layer_compile_below(native, layer_id_count(&p->build.devices),
                                       layer_ids(&p->build.devices), options, headers, NULL, NULL);
}

/* The texts have their headers in place, since the files may be gone by now. */
static cl_int compile_put_off(layer_program *p)
{
    layer_build *b = &p->build;
    cl_uint count = 0, device_count = layer_id_count(&b->devices);
    cl_program *objects = clp_zalloc(b->put_off.count, sizeof(cl_program));
    cl_int error = objects ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    while (!error && count < b->put_off.count) {
        const clp_image *unit = &b->put_off.images[count];
        if ((objects[count] = create(p->context, unit->data, &error)))
            error = clp_cl->clCompileProgram(objects[count++], device_count, layer_ids(&b->devices),
                                             unit->options, 0, NULL, NULL, NULL, NULL);
    }
    if (!error && b->type == CL_PROGRAM_BINARY_TYPE_LIBRARY)
        b->built = clp_cl->clLinkProgram(p->context, device_count, layer_ids(&b->devices),
                                         b->options.data, count, objects, NULL, NULL, &error);
    else if (!error)
        b->built = objects[--count];
    while (count)
        clp_cl->clReleaseProgram(objects[--count]);
    free(objects);
    return error;
}

cl_program layer_part(layer_program *p, cl_int *err)
{
    layer_build *b = &p->build;
    *err = CL_SUCCESS;
    if (!b->built && b->put_off.count && layer_settings_get()->strict) {
        layer_warn("the application needs the driver's own code for an object, which --strict "
                   "rules out with --bundles");
        *err = CL_INVALID_OPERATION;
    } else if (!b->built && b->put_off.count) {
        *err = compile_put_off(p);
    } else if (b->has_failed) {
        *err = CL_INVALID_OPERATION;
    }
    return *err ? NULL : b->built ? b->built : layer_native(p, err);
}
