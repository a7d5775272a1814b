/* Makes the driver's calls for one try: creates a program from binaries, IL or source, and builds
 * it. Each step leaves its status in load->error. A step may give a program and an error too, since
 * a program that failed still has the build log. */
#include "load/handover.h"
#include "source/units.h"

#include <stdlib.h>
#include <string.h>

static cl_program create_from_binaries(clp_load *load, const clp_span *data)
{
    size_t *sizes = clp_zalloc(load->device_count, sizeof *sizes);
    const unsigned char **binaries = clp_zalloc(load->device_count, sizeof *binaries);
    cl_program program = NULL;
    load->error = CL_OUT_OF_HOST_MEMORY;
    if (sizes && binaries) {
        for (size_t i = 0; i < load->device_count; i++) {
            sizes[i] = data[i].size;
            binaries[i] = (const unsigned char *)data[i].data;
        }
        program = clp_cl->clCreateProgramWithBinary(load->context, (cl_uint)load->device_count,
                                                    load->ids, sizes, binaries, NULL, &load->error);
    }
    free(sizes);
    free(binaries);
    return program;
}

/* The function of OpenCL 2.1, or else that of cl_khr_il_program, or NULL. */
static clCreateProgramWithILKHR_fn find_il_function(const clp_device *device)
{
    if (device->opencl >= 210 && clp_cl->clCreateProgramWithIL)
        return clp_cl->clCreateProgramWithIL;
    void *address = clp_cl->clGetExtensionFunctionAddressForPlatform(device->platform,
                                                                     "clCreateProgramWithILKHR");
    clCreateProgramWithILKHR_fn function;
    memcpy(&function, &address, sizeof function);
    return function;
}

static cl_program create_from_il(clp_load *load, clp_span il)
{
    const clp_device *device = &load->devices[0];
    clCreateProgramWithILKHR_fn create = find_il_function(device);
    load->error = CL_INVALID_OPERATION;
    if (load->request.spec_constant_count &&
        (device->opencl < 220 || !clp_cl->clSetProgramSpecializationConstant)) {
        clp_load_note(load, "specialisation constants need OpenCL 2.2, and the %s is older",
                      device->opencl < 220 ? "device" : "ICD loader");
        return NULL;
    }
    if (!create)
        return NULL;
    cl_program program = create(load->context, il.data, il.size, &load->error);
    for (size_t i = 0; program && !load->error && i < load->request.spec_constant_count; i++) {
        const clpipe_spec_constant *constant = &load->request.spec_constants[i];
        load->error = clp_cl->clSetProgramSpecializationConstant(program, constant->id,
                                                                 constant->size, constant->value);
    }
    return program;
}

static cl_program create_from_source(clp_load *load, clp_span text)
{
    if (!text.size)
        text = clp_span_of("\n"); /* a length of 0 would mean "look for a NUL" */
    return clp_cl->clCreateProgramWithSource(load->context, 1, &text.data, &text.size,
                                             &load->error);
}

/* Takes the log of the first device that has one, unless the load has a log already. */
static void collect_log(clp_load *load, cl_program program)
{
    for (size_t i = 0; program && i < load->device_count && !load->build_log.size; i++)
        clp_build_string(program, load->ids[i], CL_PROGRAM_BUILD_LOG, &load->build_log);
}

/* Source of several translation units is compiled apart and linked. */
static cl_program link_units(clp_load *load, clp_span text, const char *options)
{
    cl_uint device_count = (cl_uint)load->device_count;
    cl_program *objects = NULL;
    size_t count = 0, capacity = 0;
    load->error = CL_SUCCESS;
    for (size_t offset = 0; !load->error && offset < text.size;) {
        clp_span unit = clp_unit_at(text, offset);
        offset += unit.size + 1;
        if (!clp_reserve(&objects, &capacity, count + 1, sizeof(cl_program))) {
            load->error = CL_OUT_OF_HOST_MEMORY;
            break;
        }
        cl_program object = create_from_source(load, unit);
        if (!object)
            continue;
        objects[count++] = object;
        load->error = clp_cl->clCompileProgram(object, device_count, load->ids, options, 0, NULL,
                                               NULL, NULL, NULL);
    }
    cl_program program = NULL;
    if (!load->error)
        program = clp_cl->clLinkProgram(load->context, device_count, load->ids, "", (cl_uint)count,
                                        objects, NULL, NULL, &load->error);
    else if (count)
        collect_log(load, objects[count - 1]);
    for (size_t left = count; left > 0; left--)
        clp_cl->clReleaseProgram(objects[left - 1]);
    free(objects);
    return program;
}

static cl_int check_type(cl_program program, cl_device_id device, cl_program_binary_type wanted)
{
    cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
    clp_cl->clGetProgramBuildInfo(program, device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type,
                                  NULL);
    return type == wanted ? CL_SUCCESS : CL_INVALID_BINARY;
}

static cl_int build_program(const clp_load *load, const clp_attempt *attempt, cl_program program)
{
    clp_buf options = {0};
    if (CLP_FORMS[attempt->form]->handover == CLP_AS_BINARY)
        clp_handover_binary_options(load->devices[0].driver, attempt->data[0], attempt->options,
                                    &options);
    else
        clp_buf_puts(&options, attempt->options);
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    if (!options.failed)
        error = clp_cl->clBuildProgram(program, (cl_uint)load->device_count, load->ids,
                                       clp_buf_str(&options), NULL, NULL);
    clp_buf_free(&options);
    return error;
}

static cl_program create_and_build(clp_load *load, const clp_attempt *attempt)
{
    clp_span first = attempt->data[0];
    clp_handover handover = CLP_FORMS[attempt->form]->handover;
    if (handover == CLP_AS_SOURCE && memchr(first.data, '\0', first.size))
        return link_units(load, first, attempt->options);
    cl_program program;
    if (handover == CLP_AS_SOURCE)
        program = create_from_source(load, first);
    else if (handover == CLP_AS_IL)
        program = create_from_il(load, first);
    else
        program = create_from_binaries(load, attempt->data);
    if (!program || load->error)
        return program;
    if (attempt->part_type)
        load->error = check_type(program, load->ids[0], attempt->part_type);
    else
        load->error = build_program(load, attempt, program);
    return program;
}

/* An OpenCL 1.1 driver cannot say, and is taken to have found some. */
static bool has_kernels(cl_program program)
{
    size_t count = 0;
    cl_int error =
        clp_cl->clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL);
    return error || count;
}

cl_program clp_build(clp_load *load, const clp_attempt *attempt)
{
    const char *title = CLP_FORMS[attempt->form]->title;
    clp_buf_truncate(&load->build_log, 0);
    cl_program program = create_and_build(load, attempt);
    collect_log(load, program);
    if (!program && !load->error)
        load->error = CL_INVALID_PROGRAM;
    if (load->error) {
        clp_load_note(load, "%s: the driver gave %s (%d)%s%s", title, clp_error_name(load->error),
                      load->error, load->build_log.size ? ", with this log:\n" : "",
                      clp_buf_str(&load->build_log));
    } else if (attempt->expects_kernels && !has_kernels(program)) {
        load->error = CL_INVALID_BINARY;
        clp_load_note(load, "%s: the driver built it, but found no kernels", title);
    } else {
        return program;
    }
    if (program)
        clp_cl->clReleaseProgram(program);
    return NULL;
}
