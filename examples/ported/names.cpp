// Loads the embedded bundle for OpenCL's C++ bindings, and names its kernels.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include "distance.h"

#include <clpipe/clpipe.h>
#include <cstdio>

int main()
{
    cl::Context context = cl::Context::getDefault();
    cl::Device device = cl::Device::getDefault();
    cl::Program program(clpipe_load_memory(context(), device(), distance_clb, distance_clb_size,
                                           "-DGROUP=16 -DLENGTH=5u", nullptr));
    if (!program()) {
        std::puts(clpipe_last_error());
        return 1;
    }
    std::puts(program.getInfo<CL_PROGRAM_KERNEL_NAMES>().c_str());
}
