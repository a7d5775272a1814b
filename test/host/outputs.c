/* outputs FILE PROGRAM [FILE PROGRAM]...
 *
 * Loads each FILE through libclpipe, makes the launches that PROGRAM.launches lists, and writes
 * what they give to FILE.out. The list starts with a line of build options, which only source gets.
 * Each further line is one of these:
 *
 *   KERNEL                           a case, which gives its checksum
 *   KERNEL ITEMS GROUP OUT IN TABLE  KERNEL(out, in, table), with buffers of those sizes. The last
 *                                    two get the next bytes of PROGRAM.in, and the first FILLER
 *
 * It prints "ran FILE", or "refused FILE" with the reason in FILE.error. A failed launch ends the
 * process, because a GPU's context is of no use after a fault, and the caller starts another for
 * the files that remain. So does a file that takes more than $HOST_FILE_SECONDS. */
#include "host.h"

#include <clpipe/clpipe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILLER = 0xa5, LONGEST_LINE = 4096 };
static const char SPACES[] = " \n";

static FILE *open_with_ending(const char *path, const char *ending, const char *mode)
{
    char name[LONGEST_LINE];
    (void)snprintf(name, sizeof name, "%s%s", path, ending);
    FILE *file = fopen(name, mode);
    if (!file)
        host_fail("cannot open %s", name);
    return file;
}

static void write_bytes(FILE *file, const void *data, size_t size)
{
    if (fwrite(data, 1, size, file) != size || fflush(file))
        host_fail("cannot write the results");
}

static size_t next_number(char **rest)
{
    const char *word = strtok_r(NULL, SPACES, rest);
    if (!word)
        host_fail("a launch needs five numbers");
    return strtoul(word, NULL, 10);
}

static cl_mem next_buffer(const host *h, FILE *inputs, size_t size)
{
    void *data = host_alloc(size);
    if (fread(data, 1, size, inputs) != size)
        host_fail("the input is too short for its launches");
    cl_mem buffer = host_buffer(h, size, data);
    free(data);
    return buffer;
}

static void launch(const host *h, cl_kernel kernel, char *numbers, FILE *inputs, FILE *results)
{
    size_t items = next_number(&numbers), group = next_number(&numbers);
    size_t size = next_number(&numbers);
    void *out = memset(host_alloc(size), FILLER, size);
    cl_mem args[3] = {host_buffer(h, size, out)};
    args[1] = next_buffer(h, inputs, next_number(&numbers));
    args[2] = next_buffer(h, inputs, next_number(&numbers));
    for (cl_uint i = 0; i < COUNT(args); i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &args[i]));
    CHECK(clEnqueueNDRangeKernel(h->queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(h->queue, args[0], CL_TRUE, 0, size, out, 0, NULL, NULL));
    write_bytes(results, out, size);
    for (size_t i = 0; i < COUNT(args); i++)
        clReleaseMemObject(args[i]);
    free(out);
}

static void launch_all(const host *h, cl_program program, FILE *list, FILE *inputs, FILE *results)
{
    char line[LONGEST_LINE], *numbers;
    while (fgets(line, sizeof line, list)) {
        bool is_case = !strchr(line, ' ');
        cl_kernel kernel = host_kernel(program, strtok_r(line, SPACES, &numbers));
        if (is_case) {
            uint32_t checksum = host_run_case(h, kernel);
            write_bytes(results, &checksum, sizeof checksum);
        } else {
            launch(h, kernel, numbers, inputs, results);
        }
        clReleaseKernel(kernel);
    }
}

static cl_program load(const host *h, const char *path, FILE *list)
{
    char options[LONGEST_LINE];
    if (!fgets(options, sizeof options, list))
        host_fail("the launches of %s are missing", path);
    options[strcspn(options, "\n")] = '\0';
    const char *ending = strrchr(path, '.');
    bool is_source = ending && strcmp(ending, ".cl") == 0;
    return clpipe_load_file(h->context, h->device, path, is_source ? options : NULL, NULL);
}

static void run_file(const host *h, const char *path, const char *stem)
{
    FILE *list = open_with_ending(stem, ".launches", "r");
    FILE *inputs = open_with_ending(stem, ".in", "rb");
    cl_program program = load(h, path, list);
    FILE *results = open_with_ending(path, program ? ".out" : ".error", "wb");
    if (program) {
        launch_all(h, program, list, inputs, results);
        clReleaseProgram(program);
    } else {
        write_bytes(results, clpipe_last_error(), strlen(clpipe_last_error()));
    }
    if (fclose(list) || fclose(inputs) || fclose(results))
        host_fail("cannot close the files of %s", path);
    printf("%s %s\n", program ? "ran" : "refused", path);
    (void)fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc % 2 == 0)
        host_fail("usage: outputs FILE PROGRAM [FILE PROGRAM]...");
    const char *seconds = getenv("HOST_FILE_SECONDS");
    host h = host_open();
    for (int i = 1; i < argc; i += 2) {
        alarm(seconds ? (unsigned)strtoul(seconds, NULL, 10) : 0);
        run_file(&h, argv[i], argv[i + 1]);
    }
    clReleaseCommandQueue(h.queue);
    clReleaseContext(h.context);
    return 0;
}
