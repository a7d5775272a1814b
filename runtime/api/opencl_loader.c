/* The table for a program that links the ICD loader. */
#include "device/opencl.h"

/* An OpenCL 1.2 loader lacks these, and the library must still start. */
#pragma weak clCreateProgramWithIL
#pragma weak clSetProgramSpecializationConstant

static const cl_icd_dispatch LOADER = {
    .clGetPlatformInfo = clGetPlatformInfo,
    .clGetDeviceInfo = clGetDeviceInfo,
    .clGetContextInfo = clGetContextInfo,
    .clCreateProgramWithSource = clCreateProgramWithSource,
    .clCreateProgramWithBinary = clCreateProgramWithBinary,
    .clCreateProgramWithIL = clCreateProgramWithIL,
    .clSetProgramSpecializationConstant = clSetProgramSpecializationConstant,
    .clBuildProgram = clBuildProgram,
    .clCompileProgram = clCompileProgram,
    .clLinkProgram = clLinkProgram,
    .clGetProgramInfo = clGetProgramInfo,
    .clGetProgramBuildInfo = clGetProgramBuildInfo,
    .clRetainProgram = clRetainProgram,
    .clReleaseProgram = clReleaseProgram,
    .clGetExtensionFunctionAddressForPlatform = clGetExtensionFunctionAddressForPlatform,
};

const cl_icd_dispatch *clp_cl = &LOADER;
