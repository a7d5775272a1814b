#include "layer/release_callbacks.h"

#include "layer/programs/programs.h"

#include <stdlib.h>

/* The application's callback, which must get the handle that the application knows. */
typedef struct {
    layer_notify notify;
    cl_program handle;
    void *user;
} release_callback;

static void CL_CALLBACK call_back(cl_program holder, void *data)
{
    (void)holder;
    release_callback *callback = data;
    callback->notify(callback->handle, callback->user);
    free(callback);
}

static cl_int add_release_callback(layer_program *program, layer_notify notify, void *user)
{
    cl_int error = CL_SUCCESS;
    if (!program->callback_holder)
        program->callback_holder = layer_empty_program(program, &error);
    if (error)
        return error;
    if (!notify) /* the driver has the right error for this */
        return clp_cl->clSetProgramReleaseCallback(program->callback_holder, NULL, user);
    release_callback *callback = clp_zalloc(1, sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    *callback = (release_callback){notify, (cl_program)program, user};
    error = clp_cl->clSetProgramReleaseCallback(program->callback_holder, call_back, callback);
    if (error)
        free(callback);
    return error;
}

static cl_int set_release_callback(cl_program handle, layer_notify notify, void *user)
{
    layer_program *program = layer_find(handle);
    if (!program)
        return clp_cl->clSetProgramReleaseCallback(handle, notify, user);
    clp_os_lock(&program->lock);
    cl_int error = add_release_callback(program, notify, user);
    clp_os_unlock(&program->lock);
    return error;
}

void layer_add_release_callbacks(cl_icd_dispatch *table)
{
    table->clSetProgramReleaseCallback = set_release_callback;
}
