/* unload PLUGIN: a thread uses the plugin, unloads it, and ends. */
#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

static void *work(void *path)
{
    int (*use)(void) = NULL;
    void *plugin = dlopen(path, RTLD_NOW);
    if (plugin)
        *(void **)&use = dlsym(plugin, "use_library");
    return use && use() && !dlclose(plugin) && !dlopen(path, RTLD_NOW | RTLD_NOLOAD) ? path : NULL;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    void *done = NULL;
    return argc != 2 || pthread_create(&thread, NULL, work, argv[1]) ||
           pthread_join(thread, &done) || !done;
}
