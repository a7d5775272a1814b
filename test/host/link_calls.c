/* Compiles and links apart, and prints what an application would see. The argument picks what to
 * do: "link", "binaries" or "faults". The header n.h in the current folder must define N. */
#include "host.h"

#include <stdio.h>
#include <string.h>

static const char KERNEL[] = "#include \"lib/f.h\"\n#include \"n.h\"\n"
                             "kernel void k(global uint *out, global uint *in) { *out = f() + N; }";
static host h;

static cl_program create(const char *text)
{
    return clCreateProgramWithSource(h.context, 1, &text, NULL, NULL);
}

static cl_program show(const char *title, cl_program program)
{
    char options[256] = "";
    cl_build_status status = 9;
    cl_program_binary_type type = 9;
    cl_int error;
    clGetProgramBuildInfo(program, h.device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    clGetProgramBuildInfo(program, h.device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL);
    clGetProgramBuildInfo(program, h.device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options,
                          NULL);
    cl_kernel kernel = clCreateKernel(program, "k", &error);
    printf("%s: status %d, type %d, options '%s', kernel %d, sum %08x\n", title, status, (int)type,
           options, !error, kernel ? host_run_case(&h, kernel) : 0);
    if (kernel)
        CHECK(clReleaseKernel(kernel));
    return program;
}

static cl_program compile(const char *text, const char *options)
{
    const char *name = "lib/f.h";
    cl_program header = create("uint f(void);"), object = create(text);
    CHECK(clCompileProgram(object, 1, &h.device, options, 1, &header, &name, NULL, NULL));
    CHECK(clReleaseProgram(header));
    return show("object", object);
}

static cl_program link_parts(const char *options, cl_uint count, const cl_program *parts)
{
    cl_int error;
    cl_program program =
        clLinkProgram(h.context, 1, &h.device, options, count, parts, NULL, NULL, &error);
    CHECK(error);
    return show("linked", program);
}

static cl_program through_binary(cl_program program)
{
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = host_alloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    return clCreateProgramWithBinary(h.context, 1, &h.device, &size, &binary, NULL, NULL);
}

static void link_binaries(const cl_program *parts)
{
    cl_platform_id platform;
    cl_program binaries[] = {through_binary(parts[0]), through_binary(parts[1])};
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clUnloadPlatformCompiler(platform));
    link_parts("", 2, binaries);
    link_parts("", 2, (cl_program[]){parts[0], binaries[1]});
    link_parts("", 2, (cl_program[]){binaries[0], parts[1]});
    link_parts("", 2, parts);
}

static void try_link(const char *title, const char *options, cl_uint count, const cl_program *parts)
{
    cl_int error;
    cl_program program =
        clLinkProgram(h.context, 0, NULL, options, count, parts, NULL, NULL, &error);
    printf("%s: %d, program %d\n", title, error, program != NULL);
}

static void make_faults(const cl_program *parts)
{
    static char log[1 << 14];
    cl_program bad = create("kernel void k() { oops; }");
    printf("bad source: %d\n", clCompileProgram(bad, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    CHECK(clGetProgramBuildInfo(bad, h.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    printf("log names it: %d\n", strstr(log, "'oops'") != NULL);
    printf("no headers: %d\n", clCompileProgram(bad, 0, NULL, "", 1, NULL, NULL, NULL, NULL));
    try_link("failed object", "", 1, &bad);
    try_link("missing function", "", 1, parts);
    try_link("unknown option", "-nonesuch", 2, parts);
    try_link("option that drivers refuse", "-cl-no-signed-zeros", 2, parts);
    try_link("good option", "-cl-denorms-are-zero", 2, parts);
    try_link("no inputs", "", 0, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        host_fail("usage: link_calls link|binaries|faults");
    h = host_open();
    cl_program function = compile("uint f(void) { return F; }", "-DF=40");
    cl_program parts[] = {compile(KERNEL, "-I."), link_parts("-create-library", 1, &function)};
    CHECK(clReleaseProgram(function));
    if (!strcmp(argv[1], "binaries"))
        link_binaries(parts);
    else if (!strcmp(argv[1], "faults"))
        make_faults(parts);
    else
        CHECK(clReleaseProgram(link_parts("", 2, parts)));
    return 0;
}
