/* checksums [--build | --time] FILE...
 *
 * Runs each kernel of each file as a case, and prints "FILE KERNEL CHECKSUM". --build only counts
 * the kernels. --time adds the seconds from the start of the load to its end and to the result.
 * With $HOST_LAUNCH_SECONDS, SIGPROF ends the process when a launch takes that much CPU time. */
#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The limit is on CPU time, so that a busy machine does not look like a hang. */
static uint32_t run_limited(const host *h, cl_kernel kernel)
{
    const char *seconds = getenv("HOST_LAUNCH_SECONDS");
    struct itimerval limit = {.it_value.tv_sec = seconds ? strtol(seconds, NULL, 10) : 0};
    CHECK(setitimer(ITIMER_PROF, &limit, NULL));
    uint32_t sum = host_run_case(h, kernel);
    CHECK(setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL));
    return sum;
}

static void run_file(const host *h, const char *path, const char *mode)
{
    static char text[1 << 16], *names[1 << 12];
    size_t count = 0;
    double start = host_seconds();
    cl_program program = host_load(h, path);
    double loaded = host_seconds();
    CHECK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL));
    for (char *name = strtok(text, ";"); name && count < COUNT(names); name = strtok(NULL, ";"))
        names[count++] = name;
    qsort(names, count, sizeof *names, by_name);
    if (strcmp(mode, "--build") == 0) {
        printf("%s %zu kernels %.6f\n", path, count, loaded - start);
        count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        cl_kernel kernel = host_kernel(program, names[i]);
        printf("%s %s %08x", path, names[i], run_limited(h, kernel));
        if (strcmp(mode, "--time") == 0)
            printf(" %.6f %.6f", loaded - start, host_seconds() - start);
        printf("\n");
        (void)fflush(stdout);
        clReleaseKernel(kernel);
    }
    clReleaseProgram(program);
    (void)fflush(stdout);
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 && argv[1][0] == '-' ? argv[1] : "";
    host h = host_open();
    for (int i = *mode ? 2 : 1; i < argc; i++)
        run_file(&h, argv[i], mode);
    clReleaseCommandQueue(h.queue);
    clReleaseContext(h.context);
    return 0;
}
