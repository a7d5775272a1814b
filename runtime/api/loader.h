/* How the library finds the ICD loader, and fills the table clp_cl with its functions. Each system
 * does that in its own folder, as api/posix/opencl.c does. */
#ifndef CLP_LOADER_H
#define CLP_LOADER_H

#include "opencl/opencl.h"

/* What the library calls of OpenCL 1.2. */
/* clang-format off */
#define CLP_LOADER_FUNCTIONS(X) \
    X(clGetPlatformInfo) X(clGetDeviceInfo) X(clGetContextInfo) X(clCreateProgramWithSource) \
    X(clCreateProgramWithBinary) X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) \
    X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clRetainProgram) X(clReleaseProgram) \
    X(clGetExtensionFunctionAddressForPlatform) X(clCreateCommandQueue) X(clReleaseCommandQueue) \
    X(clCreateKernel) X(clReleaseKernel) X(clSetKernelArg) X(clCreateBuffer) X(clReleaseMemObject) \
    X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer)
/* And of later versions. Each is NULL where the loader lacks it. */
#define CLP_LATER_LOADER_FUNCTIONS(X) X(clCreateProgramWithIL) X(clSetProgramSpecializationConstant)
/* clang-format on */

/* Makes clp_cl usable. False where this process has no loader, and so can have no context. */
bool clp_loader_open(void);

#endif
