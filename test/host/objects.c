/* objects STEP...: an application that compiles and links apart. It links what the steps leave,
 * saves the executable's binary, loads that again, and prints the checksum of its case k.
 *
 *   FILE[:OPTIONS]   compiles source, whose header given.h is $HOST_HEADER, or a .spv file
 *   library          puts the parts so far into a library
 *   binary           replaces the last part with a program from its binary
 *   remove:FILE      deletes a file
 *
 * A call that fails prints its error and its log, and ends the program with status 1. */
#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PARTS = 8 };

static host h;
static cl_program parts[MOST_PARTS];
static cl_uint part_count;

static void check_call(const char *call, cl_program program, cl_int error)
{
    static char log[1 << 16];
    if (program)
        CHECK(
            clGetProgramBuildInfo(program, h.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    printf("%s: %d\n%s", call, error, program ? log : "");
    if (error)
        exit(1);
}

static cl_program from_text(const char *text)
{
    return clCreateProgramWithSource(h.context, 1, &text, NULL, NULL);
}

static cl_program compile(char *step)
{
    char *options = strchr(step, ':');
    if (options) {
        *options = '\0';
        options++;
    }
    size_t size;
    const char *bytes = host_read(step, &size), *name = "given.h";
    const char *given = getenv("HOST_HEADER");
    cl_program header = from_text(given ? given : "\n");
    cl_program object = strstr(step, ".spv") ? clCreateProgramWithIL(h.context, bytes, size, NULL)
                                             : from_text(bytes);
    cl_int error = clCompileProgram(object, 0, NULL, options, 1, &header, &name, NULL, NULL);
    check_call("compile", object, error);
    CHECK(clReleaseProgram(header));
    return object;
}

static cl_program link_parts(const char *options)
{
    cl_int error;
    cl_program linked =
        clLinkProgram(h.context, 0, NULL, options, part_count, parts, NULL, NULL, &error);
    check_call("link", linked, error);
    for (; part_count; part_count--)
        CHECK(clReleaseProgram(parts[part_count - 1]));
    return linked;
}

static cl_program through_binary(cl_program program)
{
    size_t size;
    cl_int error;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = host_alloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    CHECK(clReleaseProgram(program));
    program = clCreateProgramWithBinary(h.context, 1, &h.device, &size, &binary, NULL, &error);
    CHECK(error);
    return program;
}

static void take_step(char *step)
{
    static const char removal[] = "remove:";
    if (strncmp(step, removal, strlen(removal)) == 0) {
        CHECK(remove(step + strlen(removal)));
    } else if (strcmp(step, "binary") == 0 && part_count) {
        parts[part_count - 1] = through_binary(parts[part_count - 1]);
    } else {
        cl_program part =
            strcmp(step, "library") == 0 ? link_parts("-create-library") : compile(step);
        if (part_count == MOST_PARTS)
            host_fail("too many parts");
        parts[part_count] = part;
        part_count++;
    }
}

int main(int argc, char **argv)
{
    h = host_open();
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    cl_program program = through_binary(link_parts(NULL));
    check_call("build", program, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    if (kernel) /* the mock driver makes none */
        printf("k %08x\n", host_run_case(&h, kernel));
    return 0;
}
