#include "tune/trials/fusing.h"

#include "launch/launcher.h"

#include <string.h>

static const char SOURCE[] = "kernel void k(global float *p) { p[0] = p[0] * p[1] + p[2]; }";
/* The product is 1 - 2^-26, which rounds to 1. So the sum is 0 unless it is fused. */
static const float OPERANDS[] = {1 + 0x1p-13F, 1 - 0x1p-13F, -1};

/* The kernel's sum, or 0 if it cannot be run. */
static float sum_from(const device_session *session, cl_kernel kernel)
{
    clp_launch launch = {.range = {.dimensions = 1, .global = {1, 1, 1}}};
    clp_launch_add(&launch, (clp_shape){.passing = CLP_BUFFER, .size = sizeof OPERANDS},
                   (clp_span){0});
    clp_launch_add_block(&launch, (clp_span){(const char *)OPERANDS, sizeof OPERANDS});
    launcher l;
    clp_buf memory = {0};
    double seconds = 0;
    float sum = 0;
    exit_status status = launcher_open(session, &launch, &l);
    if (!status)
        status = launcher_run(&l, kernel, &launch, &seconds);
    if (!status)
        status = launcher_read(&l, 0, &memory);
    if (!status)
        memcpy(&sum, memory.data, sizeof sum);
    launcher_close(&l);
    clp_launch_free(&launch);
    clp_buf_free(&memory);
    return sum;
}

bool driver_fuses(const device_session *session)
{
    const char *source = SOURCE;
    cl_program program =
        clp_cl->clCreateProgramWithSource(session->context, 1, &source, NULL, NULL);
    if (!program)
        return false;
    cl_kernel kernel = NULL;
    if (clp_cl->clBuildProgram(program, 1, &session->device->id, "", NULL, NULL) == CL_SUCCESS)
        kernel = clp_cl->clCreateKernel(program, "k", NULL);
    bool fuses = kernel && sum_from(session, kernel) != 0;
    if (kernel)
        clp_cl->clReleaseKernel(kernel);
    clp_cl->clReleaseProgram(program);
    return fuses;
}
