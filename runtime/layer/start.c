/* The layer's programs, and the saves that wait for the exit, call the loader long after the
 * application may have closed it with dlclose. ocl-icd gives no notice of that. Khronos's loader
 * does, but from inside dlclose, where waiting for a driver's threads could deadlock. So the layer
 * keeps its loader in memory, and a second dlopen finds both as they were. */
#include "layer/start.h"

#include "layer/builds/build_program.h"
#include "layer/builds/compile_program.h"
#include "layer/builds/link_program.h"
#include "layer/common/below.h"
#include "layer/common/reply.h"
#include "layer/common/summary.h"
#include "layer/il_calls.h"
#include "layer/il_queries.h"
#include "layer/kernel_calls.h"
#include "layer/launches/launch_calls.h"
#include "layer/program_calls.h"
#include "layer/program_queries.h"
#include "layer/programs/programs.h"
#include "layer/release_callbacks.h"
#include "layer/vendor_functions.h"

#include <CL/cl_layer.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A table is nothing but pointers to functions, and loaders give its length as their number. */
enum { TABLE_LENGTH = sizeof(cl_icd_dispatch) / sizeof(void *) };

static clp_mutex lock;            /* for writing all of these, and `layer_below` */
static cl_icd_dispatch table;     /* every function: the layer's, or else the one below */
static cl_icd_dispatch own_table; /* the layer's alone; a loader fills in the rest */
static const void *loader;        /* the library that `layer_below` leads to, until it ends */
static bool is_preloaded;         /* `layer_below` has that library's public functions */
static atomic_bool is_started, is_exiting;

static void note_exit(void)
{
    is_exiting = true;
}

static void fill_tables(void)
{
    table = layer_below;
    layer_add_program_calls(&table);
    layer_add_program_queries(&table);
    layer_add_il_queries(&table);
    layer_add_kernel_calls(&table);
    layer_add_build_program(&table);
    layer_add_compile_program(&table);
    layer_add_link_program(&table);
    layer_add_launch_calls(&table);
    layer_add_il_calls(&table); /* after those, since it passes look-ups of functions on to them */
    layer_add_release_callbacks(&table);
    layer_add_vendor_functions(&table); /* last, since it passes calls on to the others */

    void **all = (void **)&table, **below = (void **)&layer_below, **own = (void **)&own_table;
    for (size_t i = 0; i < TABLE_LENGTH; i++)
        own[i] = all[i] == below[i] ? NULL : all[i];
}

/* Runs under the lock, once `layer_below` is filled. It runs again for a loader that comes after
 * another has ended. */
static void start(void)
{
    fill_tables();
    if (!is_started)
        (void)atexit(note_exit);
    is_started = true;
    layer_arrange_saves_at_exit(); /* this is often the main thread, and later calls may not be */
    layer_count("start", 0);
}

/* Only the main thread can arrange that a recording is finished at exit, and it may never call
 * OpenCL. It does run this, where the layer is preloaded. */
__attribute__((constructor)) static void prepare_recording(void)
{
    if (clp_os_env("CLPIPE_RECORD"))
        layer_arrange_saves_at_exit();
}

const cl_icd_dispatch *layer_preloaded_table(void (*find_below)(void))
{
    if (is_started)
        return &table;
    clp_os_lock(&lock);
    if (!is_started) {
        find_below();
        loader = clp_os_keep_library(*(void **)&layer_below.clBuildProgram);
        is_preloaded = true;
        start();
    }
    clp_os_unlock(&lock);
    return &table;
}

LAYER_EXPORT cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *out, size_t *written)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    layer_reply reply = {room, out, written};
    if (name == CL_LAYER_NAME)
        return layer_answer_string(reply, "clpipe");
    if (name == CL_LAYER_API_VERSION)
        return layer_answer(reply, &version, sizeof version);
    return CL_INVALID_VALUE;
}

/* A loader asks the layer to join its chain of layers. `caller` is an address in that loader,
 * `target` has the functions below, and `*own` gets those that the loader is to call.
 *
 * A process may have a second loader, as a Python wheel brings. The layer serves that one through
 * the first, which can pass on a call for any driver's object. */
static cl_int join_chain(const void *caller, cl_uint count, const cl_icd_dispatch *target,
                         cl_uint *own_count, const cl_icd_dispatch **own)
{
    if (!target || !own_count || !own)
        return CL_INVALID_VALUE;
    *own_count = count < TABLE_LENGTH ? count : TABLE_LENGTH;
    const void *library = clp_os_keep_library(caller);
    clp_os_lock(&lock);
    /* In a second place in one chain, the layer would call itself. So if this loader's calls pass
     * through the layer already, the loader gets its own table back. */
    bool is_in_chain = is_preloaded || library == loader;
    if (!is_in_chain && !loader) {
        loader = library;
        memcpy(&layer_below, target, *own_count * sizeof(void *));
        start();
    }
    clp_os_unlock(&lock);
    *own = is_in_chain ? target : &own_table;
    return CL_SUCCESS;
}

LAYER_EXPORT cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                                const cl_icd_dispatch **own)
{
    return join_chain(__builtin_return_address(0), count, target, own_count, own);
}

/* Newer releases of Khronos's loader call this instead. No property concerns this layer. */
LAYER_EXPORT cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target,
                                              cl_uint *own_count, const cl_icd_dispatch **own,
                                              const cl_properties *properties)
{
    (void)properties;
    return join_chain(__builtin_return_address(0), count, target, own_count, own);
}

/* The same loaders call this before they let go of their drivers. At exit that is too late to save
 * anything, since the drivers' own destructors have run. */
LAYER_EXPORT cl_int clDeinitLayer(void)
{
    if (!is_exiting)
        layer_save_all();
    clp_os_lock(&lock);
    loader = NULL;
    clp_os_unlock(&lock);
    return CL_SUCCESS;
}
