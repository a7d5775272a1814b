/* Program and build queries, answered as if the driver had built the source. */
#include "layer/layer.h"

#include <string.h>

typedef struct {
    size_t room;
    void *out;
    size_t *written;
} reply;

cl_int layer_answer(const void *data, size_t size, size_t room, void *out, size_t *written)
{
    if (out && room < size)
        return CL_INVALID_VALUE;
    if (out && size)
        memcpy(out, data, size);
    if (written)
        *written = size;
    return CL_SUCCESS;
}

static cl_int answer(reply r, const void *data, size_t size)
{
    return layer_answer(data, size, r.room, r.out, r.written);
}

static cl_int answer_text(reply r, const clp_buf *text)
{
    return answer(r, clp_buf_str(text), text->size + 1);
}

/* An empty program gives the driver's own answers for one that is not built, without the source. */
static cl_int ask_unbuilt(layer_program *p, cl_device_id device, cl_uint name, reply r)
{
    cl_int error;
    cl_program empty = layer_empty_program(p, &error);
    if (!empty)
        return error;
    error = device ? clp_cl->clGetProgramBuildInfo(empty, device, name, r.room, r.out, r.written)
                   : clp_cl->clGetProgramInfo(empty, name, r.room, r.out, r.written);
    clp_cl->clReleaseProgram(empty);
    return error;
}

/* The application's list has every device of the context, and `built` only those built for. */
static cl_int answer_binaries(layer_program *p, bool only_sizes, reply r)
{
    size_t count = layer_id_count(&p->devices), size = count * sizeof(size_t);
    if (r.out && r.room < size)
        return CL_INVALID_VALUE;
    for (size_t i = 0; r.out && i < count; i++) {
        clp_buf binary = {0};
        cl_int error = clp_program_binary(p->build.built, layer_ids(&p->devices)[i], &binary);
        if (only_sizes)
            ((size_t *)r.out)[i] = binary.size;
        else if (((char **)r.out)[i] && binary.size)
            memcpy(((char **)r.out)[i], binary.data, binary.size);
        clp_buf_free(&binary);
        if (error == CL_OUT_OF_HOST_MEMORY) /* any other means a device that has no binary */
            return error;
    }
    return layer_answer(NULL, size, 0, NULL, r.written);
}

static cl_int program_info(layer_program *p, cl_program_info name, reply r)
{
    cl_int error = CL_SUCCESS;
    bool asks_binary = name == CL_PROGRAM_BINARY_SIZES || name == CL_PROGRAM_BINARIES;
    if (asks_binary && p->build.put_off.count && !layer_part(p, &error))
        return error;
    p->build.has_given_binary |= asks_binary;
    cl_program active = layer_active(p);
    cl_uint number = 1;
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: /* some drivers count kernels too */
        if (active)
            clp_cl->clGetProgramInfo(active, name, sizeof number, &number, NULL);
        number += layer_references(p) - 1;
        return answer(r, &number, sizeof number);
    case CL_PROGRAM_CONTEXT:
        return answer(r, &p->context, sizeof(cl_context));
    case CL_PROGRAM_NUM_DEVICES:
        number = layer_id_count(&p->devices);
        return answer(r, &number, sizeof number);
    case CL_PROGRAM_DEVICES:
        return answer(r, p->devices.data, p->devices.size);
    case CL_PROGRAM_SOURCE:
        if (p->is_linked && active && active == p->native)
            break;
        return answer_text(r, &p->source);
    case CL_PROGRAM_IL:
        return active == p->native && active
                   ? clp_cl->clGetProgramInfo(active, name, r.room, r.out, r.written)
                   : answer(r, "", 0);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        if (p->build.built && layer_id_count(&p->devices) > 1)
            return answer_binaries(p, name == CL_PROGRAM_BINARY_SIZES, r);
        break;
    default:
        break;
    }
    return active && !p->build.has_failed
               ? clp_cl->clGetProgramInfo(active, name, r.room, r.out, r.written)
               : ask_unbuilt(p, NULL, name, r);
}

static cl_int build_info(layer_program *p, cl_device_id device, cl_program_build_info name, reply r)
{
    const layer_build *b = &p->build;
    if (layer_listed_device(p, device))
        device = layer_listed_device(p, device);
    bool is_own = b->built || b->has_failed || b->put_off.count;
    bool is_built = layer_has_device(&b->devices, device);
    if (!layer_has_device(&p->devices, device) && (is_own || !p->native))
        return CL_INVALID_DEVICE;
    if (name == CL_PROGRAM_BUILD_LOG && is_built && (is_own || b->log.size))
        return answer_text(r, &b->log);
    if (!is_own && p->native)
        return clp_cl->clGetProgramBuildInfo(p->native, device, name, r.room, r.out, r.written);
    if (is_built && name == CL_PROGRAM_BUILD_OPTIONS)
        return answer_text(r, &b->options);
    if (is_built && b->is_part && name == CL_PROGRAM_BUILD_STATUS)
        return answer(r, &(cl_build_status){CL_BUILD_SUCCESS}, sizeof(cl_build_status));
    if (is_built && b->is_part && name == CL_PROGRAM_BINARY_TYPE)
        return answer(r, &b->type, sizeof b->type);
    if (is_built && b->built)
        return clp_cl->clGetProgramBuildInfo(b->built, device, name, r.room, r.out, r.written);
    if (is_built && name == CL_PROGRAM_BUILD_STATUS)
        return answer(r, &(cl_build_status){CL_BUILD_ERROR}, sizeof(cl_build_status));
    return ask_unbuilt(p, device, name, r);
}

static cl_int get_program_info(cl_program handle, cl_program_info name, size_t room, void *out,
                               size_t *written)
{
    layer_program *p = layer_find(handle);
    if (!p)
        return clp_cl->clGetProgramInfo(handle, name, room, out, written);
    clp_os_lock(&p->lock);
    cl_int error = program_info(p, name, (reply){room, out, written});
    clp_os_unlock(&p->lock);
    return error;
}

static cl_int get_build_info(cl_program handle, cl_device_id device, cl_program_build_info name,
                             size_t room, void *out, size_t *written)
{
    layer_program *p = layer_find(handle);
    if (!p)
        return clp_cl->clGetProgramBuildInfo(handle, device, name, room, out, written);
    clp_os_lock(&p->lock);
    cl_int error = build_info(p, device, name, (reply){room, out, written});
    clp_os_unlock(&p->lock);
    return error;
}

void layer_add_queries(cl_icd_dispatch *table)
{
    table->clGetProgramInfo = get_program_info;
    table->clGetProgramBuildInfo = get_build_info;
}
