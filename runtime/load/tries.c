/* Builds the images that choose.h offers, one after another, until the driver takes one. */
#include "load/choose.h"

#include <stdlib.h>

/* Sets `data` to the code of each device's image. */
static bool fetch_chosen(const clp_choice *choice, clp_span *data)
{
    for (size_t i = 0; i < choice->load->device_count; i++) {
        if (!clp_load_fetch(choice->load, choice->images[i]))
            return false;
        data[i] = choice->images[i]->data;
    }
    return true;
}

static cl_program try_images(clp_choice *choice, clp_span *data)
{
    clp_load *load = choice->load;
    cl_program program = NULL;
    while (!program && clp_choice_next(choice)) {
        if (!fetch_chosen(choice, data))
            return NULL;
        load->image = (size_t)(choice->images[0] - load->bundle.images);
        program = clp_load_image(load, choice->images[0], data);
    }
    return program;
}

/* After the bundle's source has failed: whether the driver builds a trivial program with the same
 * options. If not, it has no compiler or lacks the language, and the program is not at fault. */
static bool could_build_source(const clp_load *load)
{
    if (load->image >= load->bundle.count || load->bundle.images[load->image].form != CLP_SOURCE)
        return false;
    clp_image trivial = load->bundle.images[load->image];
    trivial.data = clp_span_of("__kernel void k(__global int *p) { *p = get_global_id(0); }\n");
    clp_load trial;
    clp_load_begin_trial(load, &trial);
    cl_program program = clp_load_image(&trial, &trivial, &trivial.data);
    bool could_build = program || trial.error == CL_OUT_OF_HOST_MEMORY;
    if (program)
        clp_cl->clReleaseProgram(program);
    clp_load_end_trial(&trial);
    return could_build;
}

/* Code that may have taken another branch of an #if than the driver would serves only where no
 * source can. */
static cl_program try_rounds(clp_choice *choice, clp_span *data)
{
    cl_program program = try_images(choice, data);
    if (program || choice->load->is_damaged)
        return program;
    if (!clp_choice_relax(choice) || could_build_source(choice->load))
        return NULL;
    clp_load_note(choice->load, "no source serves, so the macros stay as they were compiled");
    return try_images(choice, data);
}

cl_program clp_load_bundle(clp_load *load)
{
    load->image = load->bundle.count; /* none has been tried */
    load->error = CL_OUT_OF_HOST_MEMORY;
    cl_program program = NULL;
    clp_choice choice = {.load = load,
                         .images = clp_zalloc(load->device_count, sizeof(const clp_image *))};
    clp_span *data = clp_zalloc(load->device_count, sizeof *data);
    if (choice.images && data) {
        load->error = CL_INVALID_BINARY;
        program = try_rounds(&choice, data);
    }
    if (load->is_damaged)
        load->error = CL_INVALID_BINARY;
    if (!program && !load->steps.size)
        clp_load_note(load, "the bundle has no image for these devices");
    free(choice.images);
    free(data);
    return program;
}
