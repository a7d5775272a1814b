/* run_plugin MODULE ARG...: runs the main function of the module. Like Python's modules, that keeps
 * its libraries out of the process's search order, and libclpipe must find OpenCL's later functions
 * all the same. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    void *plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    int (*plugins_main)(int, char **) = NULL;
    if (plugin)
        *(void **)&plugins_main = dlsym(plugin, "main");
    if (!plugins_main) {
        puts(dlerror());
        return 1;
    }
    return plugins_main(argc - 1, argv + 1);
}
