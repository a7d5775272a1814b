/* scarce_memory build|compile SOURCE: makes the program again and again under the layer, each time
 * in a new process in which another of the layer's allocations fails. Before each, it empties the
 * cache into the folder "saved". It prints how each call ended. */
#include "host.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NONE_FAILED = 3 };

static long until_failure; /* 0 lets all succeed */

static bool fails(const void *caller)
{
    Dl_info place;
    return until_failure && dladdr(caller, &place) && strstr(place.dli_fname, "clpipe-layer") &&
           !--until_failure;
}

/* The layer has these two from here, since a program's own functions come first. */
__attribute__((visibility("default"))) void *calloc(size_t count, size_t size)
{
    static void *(*next)(size_t, size_t);
    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "calloc");
    return fails(__builtin_return_address(0)) ? NULL : next(count, size);
}

__attribute__((visibility("default"))) void *realloc(void *old, size_t size)
{
    static void *(*next)(void *, size_t);
    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "realloc");
    return fails(__builtin_return_address(0)) ? NULL : next(old, size);
}

static cl_int make(const host *h, bool compiles, const char *source)
{
    const char *options = "-DN=7 -cl-mad-enable", *name = "given.h", *text = "#define M 3\n";
    cl_int error;
    cl_program header = clCreateProgramWithSource(h->context, 1, &text, NULL, &error);
    if (error)
        return error;
    cl_program program = clCreateProgramWithSource(h->context, 1, &source, NULL, &error);
    if (error)
        return error;
    if (compiles)
        return clCompileProgram(program, 0, NULL, options, 1, &header, &name, NULL, NULL);
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static void empty_cache(void)
{
    char from[300], to[300];
    DIR *cache = opendir("cache");
    if (!cache)
        return;
    for (const struct dirent *entry; (entry = readdir(cache));) {
        (void)snprintf(from, sizeof from, "cache/%s", entry->d_name);
        (void)snprintf(to, sizeof to, "saved/%s", entry->d_name);
        if (*entry->d_name != '.' && rename(from, to))
            host_fail("cannot move %s", from);
    }
    closedir(cache);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        host_fail("usage: scarce_memory build|compile SOURCE");
    size_t size;
    char *source = host_read(argv[2], &size);
    host h = host_open();
    int status = 0;
    for (long nth = 1; !status; nth++) {
        empty_cache();
        if (fork() == 0) {
            until_failure = nth;
            printf("error %d\n", make(&h, strcmp(argv[1], "compile") == 0, source));
            (void)fflush(stdout);
            _Exit(until_failure ? NONE_FAILED : 0);
        }
        if (wait(&status) < 0 || !WIFEXITED(status))
            host_fail("it crashed when allocation %ld failed", nth);
    }
    free(source);
    return WEXITSTATUS(status) != NONE_FAILED;
}
