/* How the runtime reaches OpenCL: through the table `clp_cl`, because the library calls the ICD
 * loader while the layer must call the layer below it. The functions here wrap the queries that
 * take two calls, one for the size and one for the data. */
#ifndef CLP_OPENCL_H
#define CLP_OPENCL_H

#include "base/strings.h"

#include <CL/cl_icd.h>

extern const cl_icd_dispatch *clp_cl;

/* "CL_INVALID_VALUE" and the like. */
const char *clp_error_name(cl_int error);

/* A cl_uint, or 0 when the query fails. */
unsigned clp_device_number(cl_device_id device, cl_device_info what);
bool clp_device_is_gpu(cl_device_id device);
/* The bytes that every buffer in the device's own memory starts at a multiple of; 0 if unknown. */
size_t clp_buffer_alignment(cl_device_id device);

/* Each appends what the query gives, and nothing when it fails. */
void clp_platform_string(cl_platform_id platform, cl_platform_info what, clp_buf *out);
void clp_device_string(cl_device_id device, cl_device_info what, clp_buf *out);
void clp_program_string(cl_program program, cl_program_info what, clp_buf *out);
void clp_kernel_string(cl_kernel kernel, cl_kernel_info what, clp_buf *out);
void clp_argument_string(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, clp_buf *out);
void clp_build_string(cl_program program, cl_device_id device, cl_program_build_info what,
                      clp_buf *out);

/* Puts the ids of the devices into an empty `ids`. */
cl_int clp_context_devices(cl_context context, clp_buf *ids);
/* NULL when the query fails. */
cl_device_id clp_program_first_device(cl_program program);
/* Fetches the binary that `program` has for `device`. It may take long: see docs/cache.md. */
cl_int clp_program_binary(cl_program program, cl_device_id device, clp_buf *out);

#endif
