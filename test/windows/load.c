/* load FILE [OPTIONS]: loads a file through the library, and prints the checksum of its case. */
#include "host.h"

#include <clpipe/clpipe.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static const char *in_utf8(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = host_alloc((size_t)size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

int wmain(int argc, wchar_t **argv)
{
    clpipe_output *output;
    if (argc < 2)
        host_fail("usage: load FILE [OPTIONS]");
    if (clpipe_compile("", NULL, &output) != CL_COMPILER_NOT_AVAILABLE || !*output->log)
        host_fail("clpipe_compile did not say that there is no compiler");
    clpipe_output_free(output);
    host h = host_open();
    cl_program program = clpipe_load_file(h.context, h.device, in_utf8(argv[1]),
                                          argc > 2 ? in_utf8(argv[2]) : NULL, NULL);
    if (!program)
        host_fail("%s", clpipe_last_error());
    if (!getenv("MOCK_IL")) /* which runs nothing */
        printf("k %08x\n", host_run_case(&h, host_kernel(program, "k")));
    return 0;
}
