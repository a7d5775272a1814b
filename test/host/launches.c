/* launches FILE.cl SCRIPT [THREADS]: an application that knows nothing of clpipe. It prints what
 * each launch returned, and at the end a checksum of each buffer. Each thread runs the whole
 * script, with a queue, kernels and memory of its own. The script has a command on each line:
 *
 *   buffer|floats|hidden NAME COUNT   that many uints, floats, or uints that the host may not read
 *   sub NAME PARENT START COUNT       a sub-buffer
 *   host NAME START COUNT             a buffer on a part of one array of the host's
 *   shared NAME COUNT                 shared virtual memory, which has no checksum
 *   image NAME WIDTH HEIGHT           of float4
 *   clone                             replaces the last kernel with a clone of it
 *   all                               makes the kernels with clCreateKernelsInProgram
 *   save FILE                         writes the program's binary
 *   task                              repeats the last launch with clEnqueueTask
 *   again COUNT                       repeats the last launch
 *   held COUNT                        the same on a queue that waits, to time the host alone
 *   later COUNT                       repeats it once, and COUNT times from that one's callback
 *   quit FOLDER                       exits from a signal's handler when FOLDER gets a new entry
 *   KERNEL GLOBAL[/LOCAL][+OFFSET] ARG...   sizes have commas. An ARG is a NAME, a number, null,
 *                                     sampler, local=BYTES, A,B for two ints, or - to leave it */
#include "host.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 32, MOST_THREADS = 8, HOST_WORDS = 1 << 16, BATCH = 200 };

typedef struct {
    const char *name;
    cl_mem memory;
    void *shared;
    cl_kernel kernel;
    size_t words; /* of memory that has a checksum of its own */
    size_t region[3];
} named;

typedef struct {
    host h;
    cl_program program;
    char *script, *words, *printed;
    FILE *out;
    named names[MOST_NAMES], *last;
    size_t count;
    uint32_t *array;
    cl_uint dimensions;
    size_t global[3], local[3], offset[3];
    size_t later;
    sem_t has_called_back;
} application;

static char *word(application *a)
{
    return strtok_r(NULL, " ", &a->words);
}

static size_t number(application *a)
{
    const char *text = word(a);
    if (!text)
        host_fail("a number is missing");
    return strtoul(text, NULL, 10);
}

static named *find(application *a, const char *name)
{
    size_t i = 0;
    while (i < a->count && strcmp(a->names[i].name, name) != 0)
        i++;
    if (i == MOST_NAMES)
        host_fail("too many names");
    a->count += i == a->count;
    a->names[i].name = name;
    return &a->names[i];
}

static uint32_t *filled(size_t count, size_t seed, bool are_floats)
{
    uint32_t *data = aligned_alloc(4096, (4 * count + 4095) / 4096 * 4096);
    for (size_t i = 0; i < count; i++) {
        data[i] = (uint32_t)((i + seed * 7919) * 2654435761U ^ i >> 3);
        if (are_floats)
            memcpy(&data[i], &(float){(float)(data[i] % 256) / 256}, 4);
    }
    return data;
}

static void make_memory(application *a, const char *kind)
{
    named *n = find(a, word(a));
    cl_int error;
    uint32_t *data = NULL;
    if (strcmp(kind, "sub") == 0) {
        cl_mem parent = find(a, word(a))->memory;
        size_t start = 4 * number(a);
        n->memory = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){start, 4 * number(a)}, &error);
    } else if (strcmp(kind, "host") == 0) {
        uint32_t *start = a->array + number(a);
        n->words = number(a);
        n->memory = clCreateBuffer(a->h.context, CL_MEM_USE_HOST_PTR, 4 * n->words, start, &error);
    } else if (strcmp(kind, "shared") == 0) {
        n->shared = clSVMAlloc(a->h.context, CL_MEM_READ_WRITE, 4 * number(a), 0);
        error = n->shared ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    } else if (strcmp(kind, "image") == 0) {
        for (size_t d = 0; d < 3; d++)
            n->region[d] = d < 2 ? number(a) : 1;
        data = filled(n->words = 4 * n->region[0] * n->region[1], a->count, true);
        n->memory =
            clCreateImage(a->h.context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_FLOAT},
                          &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D,
                                           .image_width = n->region[0],
                                           .image_height = n->region[1]},
                          data, &error);
    } else {
        bool is_hidden = strcmp(kind, "hidden") == 0;
        size_t words = number(a);
        data = filled(words, a->count, strcmp(kind, "floats") == 0);
        n->memory = clCreateBuffer(a->h.context,
                                   CL_MEM_COPY_HOST_PTR | (is_hidden ? CL_MEM_HOST_NO_ACCESS : 0),
                                   4 * words, data, &error);
        n->words = is_hidden ? 0 : words;
    }
    host_check(error, n->name);
    free(data);
}

static cl_int set_argument(application *a, cl_kernel kernel, cl_uint index, const char *text)
{
    char *end;
    cl_int pair[2] = {(cl_int)strtol(text, &end, 10)};
    if (*end == '.')
        return clSetKernelArg(kernel, index, 4, &(float){strtof(text, NULL)});
    if (end != text && *end == ',')
        pair[1] = (cl_int)strtol(end + 1, NULL, 10);
    if (end != text)
        return clSetKernelArg(kernel, index, *end ? 8 : 4, pair);
    if (strncmp(text, "local=", 6) == 0)
        return clSetKernelArg(kernel, index, strtoul(text + 6, NULL, 10), NULL);
    if (strcmp(text, "sampler") != 0 && find(a, text)->shared)
        return clSetKernelArgSVMPointer(kernel, index, find(a, text)->shared);
    if (strcmp(text, "sampler") != 0) /* null is a name with no memory */
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &find(a, text)->memory);
    cl_sampler sampler =
        clCreateSampler(a->h.context, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    return clSetKernelArg(kernel, index, sizeof(cl_sampler), &sampler);
}

static cl_uint read_sizes(char *text, size_t sizes[3])
{
    cl_uint count = 0;
    for (sizes[0] = sizes[1] = sizes[2] = 0; text && count < 3 && (!count || *text == ',');)
        sizes[count++] = strtoul(text + (*text < '0'), &text, 10);
    return count;
}

static cl_int enqueue(application *a, cl_event *event)
{
    return clEnqueueNDRangeKernel(a->h.queue, a->last->kernel, a->dimensions, a->offset, a->global,
                                  a->local[0] ? a->local : NULL, 0, NULL, event);
}

static void launch(application *a, const char *name)
{
    named *n = a->last = find(a, name);
    char *sizes = word(a);
    n->kernel = n->kernel ? n->kernel : host_kernel(a->program, name);
    a->dimensions = read_sizes(sizes, a->global);
    read_sizes(strchr(sizes, '/'), a->local);
    read_sizes(strchr(sizes, '+'), a->offset);
    cl_uint index = 0;
    for (const char *text; (text = word(a)); index++) {
        cl_int error = strcmp(text, "-") != 0 ? set_argument(a, n->kernel, index, text) : 0;
        if (error)
            (void)fprintf(a->out, "argument %u: error %d\n", index, error);
    }
    cl_event event;
    cl_command_type type = 0;
    cl_ulong end = 0;
    cl_int error = enqueue(a, &event);
    if (!error) {
        CHECK(clWaitForEvents(1, &event));
        CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
        CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
        CHECK(clReleaseEvent(event));
    }
    (void)fprintf(a->out, "%s: error %d, command %x, timed %d\n", name, error, type, end != 0);
}

static void clone_last(application *a)
{
    cl_int error;
    cl_kernel clone = clCloneKernel(a->last->kernel, &error);
    CHECK(error);
    CHECK(clReleaseKernel(a->last->kernel));
    a->last->kernel = clone;
}

static void make_all_kernels(application *a)
{
    static _Thread_local char names[MOST_NAMES][64];
    cl_kernel kernels[MOST_NAMES];
    cl_uint count;
    CHECK(clCreateKernelsInProgram(a->program, MOST_NAMES, kernels, &count));
    for (cl_uint i = 0; i < count; i++) {
        CHECK(
            clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof names[i], names[i], NULL));
        find(a, names[i])->kernel = kernels[i];
    }
}

static void save_binary(cl_program program, const char *path)
{
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    char *binary = host_alloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(binary, 1, size, file) != size || fclose(file))
        host_fail("cannot write %s", path);
    free(binary);
}

/* Gives the host's time for one launch. */
static double enqueue_batch(application *a, size_t count, bool is_held)
{
    cl_event gate = is_held ? clCreateUserEvent(a->h.context, NULL) : NULL;
    if (gate)
        CHECK(clEnqueueBarrierWithWaitList(a->h.queue, 1, &gate, NULL));
    double start = host_seconds();
    for (size_t i = 0; i < count; i++)
        CHECK(enqueue(a, NULL));
    double seconds = host_seconds() - start;
    if (gate) {
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK(clReleaseEvent(gate));
    }
    CHECK(clFinish(a->h.queue));
    return seconds / (double)count;
}

static void repeat(application *a, size_t count, bool is_held)
{
    double least = 1e9;
    for (size_t done = 0; done < count; done += BATCH) {
        double each = enqueue_batch(a, count - done < BATCH ? count - done : BATCH, is_held);
        least = each < least ? each : least;
    }
    if (is_held)
        (void)fprintf(stderr, "%g s to enqueue one, in the quickest batch\n", least);
}

static void call_back(cl_event event, cl_int status, void *given)
{
    application *a = given;
    CHECK(status);
    for (size_t i = 0; i < a->later; i++)
        CHECK(enqueue(a, NULL));
    CHECK(clReleaseEvent(event));
    sem_post(&a->has_called_back);
}

static void repeat_later(application *a)
{
    cl_event event;
    a->later = number(a);
    sem_init(&a->has_called_back, 0, 0);
    CHECK(enqueue(a, &event));
    CHECK(clSetEventCallback(event, CL_COMPLETE, call_back, a));
    CHECK(clFlush(a->h.queue));
    sem_wait(&a->has_called_back);
    CHECK(clFinish(a->h.queue));
}

static void quit_on_entry(const char *folder)
{
    /* Not safe in a handler, but many applications do it for Ctrl-C. */
    (void)signal(SIGIO, exit); /* NOLINT */
    if (fcntl(open(folder, O_RDONLY), F_NOTIFY, DN_CREATE))
        host_fail("cannot watch %s", folder);
}

static void print_checksum(application *a, const named *n)
{
    uint32_t *data = host_alloc(4 * n->words), sum = 0;
    CHECK(n->region[0] ? clEnqueueReadImage(a->h.queue, n->memory, CL_TRUE, (size_t[3]){0},
                                            n->region, 0, 0, data, 0, NULL, NULL)
                       : clEnqueueReadBuffer(a->h.queue, n->memory, CL_TRUE, 0, 4 * n->words, data,
                                             0, NULL, NULL));
    for (size_t i = 0; i < n->words; i++)
        sum = sum * 31 + data[i];
    (void)fprintf(a->out, "%s checksum %08x\n", n->name, sum);
    free(data);
}

static void *run_script(void *given)
{
    application *a = given;
    size_t size;
    a->out = open_memstream(&a->printed, &size);
    a->array = filled(HOST_WORDS, 0, false);
    a->h.queue = clCreateCommandQueue(a->h.context, a->h.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    for (char *line; (line = strsep(&a->script, "\n"));) {
        const char *first = strtok_r(line, " ", &a->words);
        if (!first || *first == '#')
            continue;
        if (strcmp(first, "clone") == 0)
            clone_last(a);
        else if (strcmp(first, "all") == 0)
            make_all_kernels(a);
        else if (strcmp(first, "save") == 0)
            save_binary(a->program, word(a));
        else if (strcmp(first, "task") == 0)
            CHECK(clEnqueueTask(a->h.queue, a->last->kernel, 0, NULL, NULL));
        else if (strcmp(first, "again") == 0 || strcmp(first, "held") == 0)
            repeat(a, number(a), *first == 'h');
        else if (strcmp(first, "later") == 0)
            repeat_later(a);
        else if (strcmp(first, "quit") == 0)
            quit_on_entry(word(a));
        else if (strlen(first) > 2 && strstr("buffer floats hidden sub host shared image", first))
            make_memory(a, first);
        else
            launch(a, first);
    }
    for (const named *n = a->names; n < a->names + a->count; n++)
        if (n->words)
            print_checksum(a, n);
    (void)fclose(a->out);
    return NULL;
}

int main(int argc, char **argv)
{
    static application all[MOST_THREADS];
    pthread_t threads[MOST_THREADS];
    size_t count = argc > 3 ? strtoul(argv[3], NULL, 10) : 1, size;
    if (argc < 3 || !count || count > MOST_THREADS)
        host_fail("usage: launches FILE.cl SCRIPT [THREADS]");
    host h = host_open();
    cl_program program = host_load(&h, argv[1]);
    for (size_t i = 0; i < count; i++) {
        all[i] = (application){.h = h, .program = program, .script = host_read(argv[2], &size)};
        if (i)
            pthread_create(&threads[i], NULL, run_script, &all[i]);
    }
    run_script(&all[0]);
    for (size_t i = 0; i < count; i++) {
        if (i)
            pthread_join(threads[i], NULL);
        (void)fputs(all[i].printed, stdout);
    }
    return 0;
}
