/* reopens [thread|deinit] LOADER...: for each loader in turn, opens it, builds and launches a
 * program of its own, and closes it with that program unreleased.
 *
 *   thread   none of that happens in the main thread
 *   deinit   the layer of $OPENCL_LAYERS is then told that its loader ends, as Khronos's
 *            loader tells it, and the process ends with no exit handlers */
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LAUNCHES = 10 };

typedef void (*function)(void);

static function find(void *library, const char *name)
{
    function found = NULL;
    if (library)
        *(void **)&found = dlsym(library, name);
    if (!found) {
        (void)fprintf(stderr, "cannot find %s\n", name);
        exit(1);
    }
    return found;
}

#define CALL(name) ((__typeof__(name) *)find(loader, #name))

static cl_kernel build(void *loader, cl_context context, int round)
{
    char source[100];
    const char *text = source;
    (void)snprintf(source, sizeof source, "kernel void round%d(global int *p) { *p += %d; }", round,
                   round);
    cl_program program = CALL(clCreateProgramWithSource)(context, 1, &text, NULL, NULL);
    cl_kernel kernel = NULL;
    CALL(clBuildProgram)(program, 0, NULL, "", NULL, NULL);
    CALL(clCreateKernelsInProgram)(program, 1, &kernel, NULL);
    return kernel;
}

static void use(void *loader, int round)
{
    cl_platform_id platform;
    cl_device_id device;
    int sum = 0;
    size_t one = 1;
    CALL(clGetPlatformIDs)(1, &platform, NULL);
    CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = CALL(clCreateCommandQueue)(context, device, 0, NULL);
    cl_mem buffer = CALL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, sizeof sum, &sum, NULL);
    cl_kernel kernel = build(loader, context, round);
    CALL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &buffer);
    for (int i = 0; i < LAUNCHES; i++)
        CALL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    CALL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL);
    printf("round %d gives %d\n", round, sum);
    (void)fflush(stdout);
    CALL(clReleaseKernel)(kernel);
    CALL(clReleaseMemObject)(buffer);
    CALL(clReleaseCommandQueue)(queue);
    CALL(clReleaseContext)(context);
}

static void *use_each(void *paths)
{
    int round = 1;
    for (char **path = paths; *path; path++) {
        void *loader = dlopen(*path, RTLD_NOW);
        use(loader, round++);
        dlclose(loader);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    pthread_t thread;
    if (strcmp(mode, "thread") == 0)
        return pthread_create(&thread, NULL, use_each, argv + 2) || pthread_join(thread, NULL);
    if (strcmp(mode, "deinit") == 0) {
        use_each(argv + 2);
        void *layer = dlopen(getenv("OPENCL_LAYERS"), RTLD_NOW);
        _Exit(((cl_int(*)(void))find(layer, "clDeinitLayer"))());
    }
    use_each(argv + 1);
    return 0;
}
