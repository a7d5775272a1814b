/* amd_offline DEVICE FILE [BINARY]
 *
 * Loads the file on one of the devices that AMD's driver offers with no GPU, which build programs
 * and launch nothing. Prints "KERNEL ARGUMENT-COUNT" for each kernel, and then the seconds from the
 * start of the load until all were made. The driver's binary of the program goes to BINARY. */
#include "host.h"

#include <stdio.h>
#include <stdlib.h>

static void save_binary(cl_program program, const char *path)
{
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    char *binary = host_alloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(binary, 1, size, file) != size || fclose(file))
        host_fail("cannot write %s", path);
    free(binary);
}

int main(int argc, char **argv)
{
    static cl_kernel kernels[1 << 12];
    cl_uint count;
    if (argc != 3 && argc != 4)
        host_fail("usage: amd_offline DEVICE FILE [BINARY]");
    CHECK(setenv("AMD_DEVICE", argv[1], 1));
    host h = host_open();
    double start = host_seconds();
    cl_program program = host_load(&h, argv[2]);
    CHECK(clCreateKernelsInProgram(program, COUNT(kernels), kernels, &count));
    double seconds = host_seconds() - start;
    for (cl_uint i = 0; i < count; i++) {
        char name[1024];
        cl_uint arguments;
        CHECK(clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
        CHECK(clGetKernelInfo(kernels[i], CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL));
        printf("%s %u\n", name, arguments);
    }
    printf("%.6f\n", seconds);
    if (argc == 4)
        save_binary(program, argv[3]);
    return 0;
}
