/* Loads a file with OpenCL's own calls, as an application without libclpipe does. */
#include "host.h"

#include <stdlib.h>
#include <string.h>

cl_program host_load(const host *h, const char *path)
{
    size_t size;
    cl_int error;
    cl_program program;
    char *data = host_read(path, &size);
    const char *ending = strrchr(path, '.'), *options = getenv("HOST_OPTIONS");
    if (!ending || strcmp(ending, ".cl") == 0)
        program = clCreateProgramWithSource(h->context, 1, (const char **)&data, &size, &error);
    else if (strcmp(ending, ".spv") == 0)
        program = clCreateProgramWithIL(h->context, data, size, &error);
    else
        program = clCreateProgramWithBinary(h->context, 1, &h->device, &size,
                                            (const unsigned char **)&data, NULL, &error);
    host_check(error, path);
    if (ending && strcmp(ending, ".bc") == 0)
        options = "-x spir -spir-std=1.2";
    if ((error = clBuildProgram(program, 1, &h->device, options, NULL, NULL))) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, h->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        host_fail("%s: clBuildProgram gave error %d\n%s", path, error, log);
    }
    free(data);
    return program;
}
