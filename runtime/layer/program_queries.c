#include "layer/program_queries.h"

#include "layer/common/device_set.h"
#include "layer/common/lending.h"
#include "layer/common/reply.h"
#include "layer/common/settings.h"
#include "layer/programs/il_parts.h"
#include "layer/programs/parts.h"

#include <string.h>

/* Unlike layer_answer_string, this keeps what follows a NUL inside the text. */
static cl_int answer_text(layer_reply reply, const clp_buf *text)
{
    return layer_answer(reply, clp_buf_str(text), text->size + 1);
}

static cl_int answer_count(layer_reply reply, cl_uint count)
{
    return layer_answer(reply, &count, sizeof count);
}

static cl_int answer_status(layer_reply reply, cl_build_status status)
{
    return layer_answer(reply, &status, sizeof status);
}

static cl_int ask_program(cl_program program, cl_program_info name, layer_reply reply)
{
    return clp_cl->clGetProgramInfo(program, name, reply.room, reply.out, reply.written);
}

/* A driver that is lent SPIR-V may not know the query, and none of its own programs has any. */
static cl_int ask_for_il(cl_program program, layer_reply reply)
{
    if (layer_settings_get()->lends_il && layer_lends_il(clp_program_first_device(program)))
        return layer_answer(reply, NULL, 0);
    return ask_program(program, CL_PROGRAM_IL, reply);
}

static cl_int ask_build(cl_program program, cl_device_id device, cl_program_build_info name,
                        layer_reply reply)
{
    return clp_cl->clGetProgramBuildInfo(program, device, name, reply.room, reply.out,
                                         reply.written);
}

/* Gives the driver's own answer for a program that is not built. An empty program is asked, so that
 * the driver does not get the source. With a device, `name` is a query about the build. */
static cl_int ask_unbuilt(const layer_program *program, cl_device_id device, cl_uint name,
                          layer_reply reply)
{
    cl_int error;
    cl_program empty = layer_empty_program(program, &error);
    if (!empty)
        return error;
    if (device)
        error = ask_build(empty, device, name, reply);
    else
        error = ask_program(empty, name, reply);
    clp_cl->clReleaseProgram(empty);
    return error;
}

static bool is_il_part(const layer_build *build)
{
    return build->has_il && build->is_part;
}

static cl_int fetch_binary(const layer_build *build, cl_device_id device, clp_buf *binary)
{
    if (!is_il_part(build))
        return clp_program_binary(build->built, device, binary);
    if (layer_has_device(&build->devices, device))
        layer_write_il_part(build, binary);
    return binary->failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

/* The application's array has an item for every device of the program, while `built` has only the
 * devices that were built for. So each binary is fetched alone, and put in its place. */
static cl_int answer_binaries(const layer_program *program, cl_program_info name, layer_reply reply)
{
    _Static_assert(sizeof(size_t) == sizeof(char *), "both arrays have one size");
    size_t count = layer_id_count(&program->devices);
    size_t array_size = count * sizeof(size_t);
    if (reply.out && reply.room < array_size)
        return CL_INVALID_VALUE;
    size_t *sizes = reply.out;
    char **binaries = reply.out;
    for (size_t i = 0; reply.out && i < count; i++) {
        clp_buf binary = {0};
        cl_device_id device = layer_ids(&program->devices)[i];
        cl_int error = fetch_binary(&program->build, device, &binary);
        if (name == CL_PROGRAM_BINARY_SIZES)
            sizes[i] = binary.size;
        else if (binaries[i] && binary.size)
            memcpy(binaries[i], binary.data, binary.size);
        clp_buf_free(&binary);
        if (error == CL_OUT_OF_HOST_MEMORY) /* any other error means that the device has none */
            return error;
    }
    if (reply.written)
        *reply.written = array_size;
    return CL_SUCCESS;
}

/* Some drivers count a program's kernels among its references. So this is the driver's count, with
 * the application's references in place of the one that the layer holds. */
static cl_uint reference_count(layer_program *program, cl_program active)
{
    cl_uint drivers = 1;
    if (active)
        clp_cl->clGetProgramInfo(active, CL_PROGRAM_REFERENCE_COUNT, sizeof drivers, &drivers,
                                 NULL);
    return drivers - 1 + layer_references(program);
}

static cl_int program_info(layer_program *program, cl_program_info name, layer_reply reply)
{
    layer_build *build = &program->build;
    if (name == CL_PROGRAM_BINARY_SIZES || name == CL_PROGRAM_BINARIES) {
        /* Only the driver can give a binary, so a compile that was put off happens now. */
        cl_int error;
        if (build->is_put_off && !layer_part(program, &error))
            return error;
        build->has_given_binary = true;
        if (is_il_part(build) || (build->built && layer_id_count(&program->devices) > 1))
            return answer_binaries(program, name, reply);
    }
    cl_program active = layer_active(program);
    bool is_native = active && active == program->native;
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return answer_count(reply, reference_count(program, active));
    case CL_PROGRAM_CONTEXT:
        return layer_answer(reply, &program->context, sizeof(cl_context));
    case CL_PROGRAM_NUM_DEVICES:
        return answer_count(reply, layer_id_count(&program->devices));
    case CL_PROGRAM_DEVICES:
        return layer_answer(reply, program->devices.data, program->devices.size);
    case CL_PROGRAM_SOURCE:
        if (program->is_linked && is_native)
            break; /* the driver says what the source of its own link is */
        return answer_text(reply, &program->source);
    case CL_PROGRAM_IL:
        if (is_native)
            return ask_for_il(active, reply);
        return layer_answer(reply, program->il.data, program->il.size);
    default:
        break;
    }
    if (active && !build->has_failed)
        return ask_program(active, name, reply);
    return ask_unbuilt(program, NULL, name, reply);
}

/* For a device of the last build, when `native` does not stand for that build. */
static cl_int own_build_info(const layer_program *program, cl_device_id device,
                             cl_program_build_info name, layer_reply reply)
{
    const layer_build *build = &program->build;
    if (name == CL_PROGRAM_BUILD_OPTIONS)
        return answer_text(reply, &build->options);
    if (build->is_part && name == CL_PROGRAM_BUILD_STATUS)
        return answer_status(reply, CL_BUILD_SUCCESS);
    if (build->is_part && name == CL_PROGRAM_BINARY_TYPE)
        return layer_answer(reply, &build->part_type, sizeof build->part_type);
    if (build->built)
        return ask_build(build->built, device, name, reply);
    if (name == CL_PROGRAM_BUILD_STATUS)
        return answer_status(reply, CL_BUILD_ERROR);
    return ask_unbuilt(program, device, name, reply);
}

static cl_int build_info(const layer_program *program, cl_device_id device,
                         cl_program_build_info name, layer_reply reply)
{
    const layer_build *build = &program->build;
    cl_device_id listed = layer_listed_device(program, device);
    if (listed)
        device = listed;
    /* Whether the layer served the build, failed it, or put it off. */
    bool is_own = build->built || build->has_failed || build->is_put_off || build->has_il;
    bool native_answers = !is_own && program->native;
    bool is_built_for_device = layer_has_device(&build->devices, device);
    if (!listed && !native_answers)
        return CL_INVALID_DEVICE;
    /* After a fallback, the layer's log has the driver's and the reason. */
    if (name == CL_PROGRAM_BUILD_LOG && is_built_for_device && (is_own || build->log.size))
        return answer_text(reply, &build->log);
    if (native_answers)
        return ask_build(program->native, device, name, reply);
    if (is_built_for_device)
        return own_build_info(program, device, name, reply);
    return ask_unbuilt(program, device, name, reply);
}

static cl_int get_program_info(cl_program handle, cl_program_info name, size_t room, void *out,
                               size_t *written)
{
    layer_reply reply = {room, out, written};
    layer_program *program = layer_find(handle);
    if (!program && name == CL_PROGRAM_IL)
        return ask_for_il(handle, reply);
    if (!program)
        return ask_program(handle, name, reply);
    clp_os_lock(&program->lock);
    cl_int error = program_info(program, name, reply);
    clp_os_unlock(&program->lock);
    return error;
}

static cl_int get_build_info(cl_program handle, cl_device_id device, cl_program_build_info name,
                             size_t room, void *out, size_t *written)
{
    layer_reply reply = {room, out, written};
    layer_program *program = layer_find(handle);
    if (!program)
        return ask_build(handle, device, name, reply);
    clp_os_lock(&program->lock);
    cl_int error = build_info(program, device, name, reply);
    clp_os_unlock(&program->lock);
    return error;
}

void layer_add_program_queries(cl_icd_dispatch *table)
{
    table->clGetProgramInfo = get_program_info;
    table->clGetProgramBuildInfo = get_build_info;
}
