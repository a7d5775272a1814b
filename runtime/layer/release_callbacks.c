/* clSetProgramReleaseCallback, for a program that is the layer's own. */
#include "layer/layer.h"

#include <stdlib.h>

typedef struct {
    layer_notify notify;
    cl_program handle;
    void *user;
} release_callback;

static void CL_CALLBACK call_back(cl_program herald, void *data)
{
    (void)herald;
    release_callback *callback = data;
    callback->notify(callback->handle, callback->user);
    free(callback);
}

/* A rebuild replaces the driver's program, so the callback goes to one that lasts as long as the
 * application's. The driver thus decides whether it has such callbacks, and on their order. */
static cl_int add_release_callback(layer_program *p, layer_notify notify, void *user)
{
    cl_int error = CL_SUCCESS;
    if (!p->herald)
        p->herald = layer_empty_program(p, &error);
    if (error)
        return error;
    if (!notify)
        return clp_cl->clSetProgramReleaseCallback(p->herald, NULL, user);
    release_callback *callback = clp_zalloc(1, sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    *callback = (release_callback){notify, (cl_program)p, user};
    error = clp_cl->clSetProgramReleaseCallback(p->herald, call_back, callback);
    if (error)
        free(callback);
    return error;
}

static cl_int set_release_callback(cl_program handle, layer_notify notify, void *user)
{
    layer_program *p = layer_find(handle);
    if (!p)
        return clp_cl->clSetProgramReleaseCallback(handle, notify, user);
    clp_os_lock(&p->lock);
    cl_int error = add_release_callback(p, notify, user);
    clp_os_unlock(&p->lock);
    return error;
}

void layer_add_release_callbacks(cl_icd_dispatch *table)
{
    table->clSetProgramReleaseCallback = set_release_callback;
}
