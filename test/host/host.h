/* What the host programs of the tests share. They exit on any failure. */
#ifndef TEST_HOST_H
#define TEST_HOST_H

#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CHECK(call) host_check(call, #call)

/* The first device of the first platform. */
typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} host;

host host_open(void);
void host_check(cl_int error, const char *what);
_Noreturn void host_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *host_alloc(size_t size);
/* The file with a NUL after it. */
char *host_read(const char *path, size_t *size);
cl_mem host_buffer(const host *h, size_t size, const void *data);
cl_kernel host_kernel(cl_program program, const char *name);
double host_seconds(void);

/* load_plain.c or load_library.c, whichever is linked. $HOST_OPTIONS has the build options. */
cl_program host_load(const host *h, const char *path);

/* The launch that test/cases/README.md defines. Gives the checksum of the output. */
uint32_t host_run_case(const host *h, cl_kernel kernel);

#endif
