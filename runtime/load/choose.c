/* Chooses the images to try, from the devices' queries and the options alone.
 *
 * It goes through the forms by rank, and builds the best image of each until one serves. The first
 * round takes only images whose tested macros are as the driver would define them. If none serves,
 * and no source can, later rounds take images whose macros are unknown, and then different. */
#include "load/fit.h"
#include "load/late_values.h"

#include <stdlib.h>

/* The devices that must all accept one image. */
typedef struct {
    const clp_device *items;
    size_t count;
} device_group;

typedef struct {
    const clp_image *image;
    clp_rank rank;
} choice;

/* A load starts with CL_INVALID_BINARY. Where the options have ruled an image out, that says more,
 * though less than any error that the driver gave. */
static clp_rank blame_options(clp_load *load)
{
    if (load->error == CL_INVALID_BINARY)
        load->error = CL_INVALID_BUILD_OPTIONS;
    return CLP_UNUSABLE;
}

/* How well the image suits the devices and the options, whatever macros it tested. */
static clp_rank rank_of(clp_load *load, const clp_image *image, device_group devices,
                        clp_buf *reason)
{
    if (load->request.spec_constant_count && CLP_FORMS[image->form]->handover != CLP_AS_IL) {
        clp_buf_puts(reason, "only SPIR-V takes specialisation constants");
        return CLP_UNUSABLE;
    }
    if (!clp_late_values_suit(load, image->form, reason))
        return blame_options(load);
    for (size_t i = 0; i < devices.count; i++)
        if (!clp_device_accepts(&devices.items[i], image, reason))
            return CLP_UNUSABLE;
    clp_rank rank = clp_fit_rank(load, image, reason);
    if (rank == CLP_UNUSABLE)
        return blame_options(load);
    return rank;
}

/* Whether the macros that the image tested fit each device well enough for this round. */
static bool macros_fit(clp_load *load, const clp_image *image, device_group devices,
                       clp_buf *reason)
{
    for (size_t i = 0; i < devices.count; i++) {
        clp_buf name = {0};
        clp_macro_fit fit = clp_device_macro_fit(&devices.items[i], image, &load->options, &name);
        if (fit > load->allowed_fit)
            clp_buf_printf(reason, "the program tests %s, %s", clp_buf_str(&name),
                           fit == CLP_MACROS_DIFFER ? "and the device differs in that"
                                                    : "of which no query tells");
        clp_buf_free(&name);
        if (fit > load->allowed_fit) {
            load->has_skipped = true;
            return false;
        }
    }
    return true;
}

static bool is_more_exact(const clp_image *image, const clp_image *other)
{
    const clp_form_row *form = CLP_FORMS[image->form];
    return form->exactness && form->exactness(image->needs) > form->exactness(other->needs);
}

static void keep_better(choice *best, const clp_image *image, clp_rank rank)
{
    bool wins_tie = best->image && rank == best->rank && is_more_exact(image, best->image);
    if (rank < best->rank || wins_tie)
        *best = (choice){image, rank};
}

/* The best image of this form that the devices all accept, or NULL. */
static const clp_image *choose(clp_load *load, clp_form form, device_group devices)
{
    choice best = {NULL, CLP_UNUSABLE};
    choice best_by_options = best; /* whatever its macros */
    clp_list reasons = {0};
    for (size_t i = 0; i < load->bundle.count; i++) {
        const clp_image *image = &load->bundle.images[i];
        if (image->form != form)
            continue;
        clp_buf reason = {0};
        clp_rank rank = rank_of(load, image, devices, &reason);
        keep_better(&best_by_options, image, rank);
        if (rank != CLP_UNUSABLE && macros_fit(load, image, devices, &reason))
            keep_better(&best, image, rank);
        if (reason.size)
            clp_list_add_once(&reasons, reason.data);
        clp_buf_free(&reason);
    }
    CLP_ASSERT(!best.image || best_by_options.image);

    /* The options alone pick the variant, so no other variant may stand in for one whose macros do
     * not fit. The layer's bundles have no variants, but may have a language for each device. */
    if (best.image && !load->has_chosen_bundle &&
        !clp_equal(best.image->options, best_by_options.image->options))
        best.image = NULL;
    bool is_first_round = load->allowed_fit == CLP_MACROS_MATCH;
    if (!best.image && is_first_round)
        for (size_t i = 0; i < reasons.count; i++)
            clp_load_note(load, "%s: %s", CLP_FORMS[form]->title, reasons.items[i]);
    clp_list_free(&reasons);
    return best.image;
}

/* A program is made from one text or one IL for all its devices, but from a binary for each. It has
 * one set of options, so the binaries must all be of one variant. */
static cl_program try_form(clp_load *load, clp_form form, clp_span *data)
{
    bool is_shared = CLP_FORMS[form]->handover != CLP_AS_BINARY;
    device_group first_devices = {load->devices, is_shared ? load->device_count : 1};
    const clp_image *first = choose(load, form, first_devices);
    if (!first)
        return NULL;
    for (size_t i = 0; i < load->device_count; i++) {
        const clp_image *image = first;
        if (i >= first_devices.count)
            image = choose(load, form, (device_group){&load->devices[i], 1});
        if (!image || !clp_equal(image->options, first->options))
            return NULL;
        data[i] = image->data;
    }
    load->image = (size_t)(first - load->bundle.images);
    return clp_load_image(load, first, data);
}

static cl_program try_forms(clp_load *load, clp_form_set forms, clp_span *data)
{
    FOR_FORMS (form, forms) {
        cl_program program = try_form(load, form, data);
        if (program)
            return program;
    }
    return NULL;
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

/* The later rounds. Code that may have taken another branch of an #if than the driver would serves
 * only where no source can. The layer always has the application's source to fall back on. */
static cl_program try_fixed_macros(clp_load *load, clp_span *data)
{
    if (!load->has_skipped || load->has_chosen_bundle || could_build_source(load))
        return NULL;
    clp_load_note(load, "no source serves, so the macros stay as they were compiled");
    cl_program program = NULL;
    while (!program && load->allowed_fit < CLP_MACROS_DIFFER) {
        load->allowed_fit++;
        program = try_forms(load, CLP_ALL_FORMS & ~CLP_FORM_BIT(CLP_SOURCE), data);
    }
    return program;
}

cl_program clp_load_bundle(clp_load *load)
{
    load->allowed_fit = CLP_MACROS_MATCH;
    load->image = load->bundle.count; /* none has been tried */
    load->error = CL_OUT_OF_HOST_MEMORY;
    cl_program program = NULL;
    clp_span *data = clp_zalloc(load->device_count, sizeof *data);
    if (data) {
        load->error = CL_INVALID_BINARY;
        program = try_forms(load, CLP_ALL_FORMS, data);
        if (!program)
            program = try_fixed_macros(load, data);
    }
    if (!program && !load->steps.size)
        clp_load_note(load, "the bundle has no image for these devices");
    free(data);
    return program;
}
