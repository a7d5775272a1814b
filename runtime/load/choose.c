/* Chooses the images to try, from the devices' queries and the options alone. */
#include "load/fit.h"
#include "load/handover.h"
#include "source/listing.h"

#include <stdlib.h>

static bool is_more_exact(const clp_image *image, const clp_image *other)
{
    const clp_form_row *form = CLP_FORMS[image->form];
    return form->exactness && form->exactness(image->needs) > form->exactness(other->needs);
}

static bool refuse_late(clp_load *load, clp_buf *reason)
{
    if (load->error == CL_INVALID_BINARY)
        load->error = CL_INVALID_BUILD_OPTIONS;
    clp_buf_puts(reason, "it has only the defaults of its late constants:");
    for (const clp_late *late = load->late.items; late < load->late.items + load->late.count;
         late++)
        clp_buf_printf(reason, " %.*s", (int)late->name.size, late->name.data);
    return false;
}

static bool has_same_macros(clp_load *load, const clp_device *device, const clp_image *image,
                            clp_buf *reason)
{
    clp_buf name = {0};
    clp_macro_fit fit = clp_device_macro_fit(device, image, &load->options, &name);
    bool is_allowed = fit <= load->allowed_fit;
    load->has_skipped |= !is_allowed;
    if (!is_allowed)
        clp_buf_printf(reason, "the program tests %s, %s", clp_buf_str(&name),
                       fit == CLP_MACROS_DIFFER ? "and the device differs in that"
                                                : "of which no query tells");
    clp_buf_free(&name);
    return is_allowed;
}

/* Its rank for devices `first` to `end`, whatever its macros. */
static clp_rank rank_of(clp_load *load, const clp_image *image, size_t first, size_t end,
                        clp_buf *reason)
{
    bool accepted = CLP_FORMS[image->form]->handover == CLP_AS_IL ||
                    !load->request.spec_constant_count ||
                    clp_fail(reason, "only SPIR-V takes specialisation constants");
    if (accepted && load->late.differs && !(clp_late_forms() & CLP_FORM_BIT(image->form)))
        accepted = refuse_late(load, reason);
    for (size_t d = first; accepted && d < end; d++)
        accepted = clp_device_accepts(&load->devices[d], image, reason);
    clp_rank rank = accepted ? clp_fit_rank(load, image, reason) : CLP_UNUSABLE;
    if (accepted && rank == CLP_UNUSABLE && load->error == CL_INVALID_BINARY)
        load->error = CL_INVALID_BUILD_OPTIONS;
    return rank;
}

typedef struct {
    const clp_image *image;
    clp_rank rank;
} choice;

static void keep_better(choice *best, const clp_image *image, clp_rank rank)
{
    if (rank < best->rank ||
        (best->image && rank == best->rank && is_more_exact(image, best->image)))
        *best = (choice){image, rank};
}

/* The best image of this form that devices `first` to `end` all accept, or NULL. The options alone
 * pick the variant, so another one cannot stand in for a variant whose macros do not fit. */
static const clp_image *choose(clp_load *load, clp_form form, size_t first, size_t end)
{
    choice best = {NULL, CLP_UNUSABLE}, by_options = best;
    clp_list reasons = {0};
    for (size_t i = 0; i < load->bundle.count; i++) {
        const clp_image *image = &load->bundle.images[i];
        if (image->form != form)
            continue;
        clp_buf reason = {0};
        clp_rank rank = rank_of(load, image, first, end, &reason);
        keep_better(&by_options, image, rank);
        for (size_t d = first; rank != CLP_UNUSABLE && d < end; d++)
            if (!has_same_macros(load, &load->devices[d], image, &reason))
                rank = CLP_UNUSABLE;
        keep_better(&best, image, rank);
        if (reason.size)
            clp_list_add_once(&reasons, reason.data);
        clp_buf_free(&reason);
    }
    /* The layer's bundles have no variants, but may have a language for each device. */
    if (best.image && !load->has_chosen_bundle &&
        !clp_equal(best.image->options, by_options.image->options))
        best.image = NULL;
    bool is_first_round = load->allowed_fit == CLP_MACROS_MATCH;
    for (size_t i = 0; !best.image && is_first_round && i < reasons.count; i++)
        clp_load_note(load, "%s: %s", CLP_FORMS[form]->title, reasons.items[i]);
    clp_list_free(&reasons);
    return best.image;
}

static cl_program hand_over(clp_load *load, const clp_image *image, clp_span *data, bool has_hints)
{
    clp_buf *options = &load->built_options, source = {0};
    clp_buf_truncate(options, 0);
    if (clp_bundle_is_plain_source(&load->bundle)) {
        data[0] = load->input;
        clp_buf_puts(options, clp_buf_str(&load->source_options));
    } else {
        clp_handover_write(load, image, has_hints, options, &source);
    }
    if (image->form == CLP_SOURCE && load->devices[0].driver->misquotes_lines) {
        clp_buf listed = {.failed = source.failed};
        clp_add_listing(source.size ? clp_buf_span(&source) : data[0], &listed);
        clp_buf_free(&source);
        source = listed;
    }
    clp_span rewritten = clp_buf_span(&source);
    clp_attempt attempt = {
        .form = load->form = image->form,
        .data = source.size ? &rewritten : data,
        .options = clp_buf_str(options),
        .expects_kernels = load->bundle.is_bare ? image->form != CLP_SOURCE : *image->kernels != 0,
    };
    load->error = CL_OUT_OF_HOST_MEMORY;
    cl_program program = options->failed || source.failed ? NULL : clp_build(load, &attempt);
    clp_buf_free(&source);
    return program;
}

/* Which hints a driver takes depends on its version and the device, and no query tells. */
static cl_program build_image(clp_load *load, const clp_image *image, clp_span *data)
{
    cl_program program = hand_over(load, image, data, true);
    bool is_refused =
        load->error == CL_INVALID_BUILD_OPTIONS || load->error == CL_INVALID_COMPILER_OPTIONS;
    if (program || !is_refused || clp_bundle_is_plain_source(&load->bundle) ||
        !clp_handover_has_hints(load, image))
        return program;
    clp_load_note(load, "%s: trying again without the options that are only hints",
                  CLP_FORMS[image->form]->title);
    return hand_over(load, image, data, false);
}

static cl_program build_with_late(clp_load *load, const clp_image *image, clp_span *data)
{
    clp_buf *copies = clp_zalloc(load->device_count, sizeof *copies);
    bool ok = copies != NULL;
    for (size_t i = 0; ok && i < load->device_count; i++) {
        CLP_FORMS[image->form]->set_late(data[i], &load->late, &copies[i]);
        data[i] = clp_buf_span(&copies[i]);
        ok = !copies[i].failed;
    }
    load->error = CL_OUT_OF_HOST_MEMORY;
    cl_program program = ok ? build_image(load, image, data) : NULL;
    for (size_t i = 0; copies && i < load->device_count; i++)
        clp_buf_free(&copies[i]);
    free(copies);
    return program;
}

/* A program is made from one text or one IL for all its devices, but from a binary for each. */
static cl_program try_form(clp_load *load, clp_form form, clp_span *data)
{
    bool is_shared = CLP_FORMS[form]->handover != CLP_AS_BINARY;
    const clp_image *first = choose(load, form, 0, is_shared ? load->device_count : 1);
    for (size_t i = 0; first && i < load->device_count; i++) {
        const clp_image *image = is_shared || !i ? first : choose(load, form, i, i + 1);
        if (!image || !clp_equal(image->options, first->options))
            return NULL;
        data[i] = image->data;
    }
    if (!first)
        return NULL;
    load->image = (size_t)(first - load->bundle.images);
    return load->late.count && CLP_FORMS[form]->set_late ? build_with_late(load, first, data)
                                                         : build_image(load, first, data);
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
static bool could_build_source(clp_load *load)
{
    if (load->image >= load->bundle.count || load->bundle.images[load->image].form != CLP_SOURCE)
        return false;
    clp_load trial = *load;
    clp_image empty = load->bundle.images[load->image];
    empty.data = clp_span_of("__kernel void k(__global int *p) { *p = get_global_id(0); }\n");
    trial.steps = trial.build_log = trial.built_options = (clp_buf){0};
    cl_program program = build_image(&trial, &empty, &empty.data);
    if (program)
        clp_cl->clReleaseProgram(program);
    clp_buf_free(&trial.steps);
    clp_buf_free(&trial.build_log);
    clp_buf_free(&trial.built_options);
    return program || trial.error == CL_OUT_OF_HOST_MEMORY;
}

/* Code that may have taken another branch than the driver would serves only where no source can.
 * The layer has the application's own. */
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
    clp_span *data = clp_zalloc(load->device_count, sizeof *data);
    load->error = data ? CL_INVALID_BINARY : CL_OUT_OF_HOST_MEMORY;
    load->allowed_fit = CLP_MACROS_MATCH;
    load->image = load->bundle.count;
    cl_program program = data ? try_forms(load, CLP_ALL_FORMS, data) : NULL;
    if (data && !program)
        program = try_fixed_macros(load, data);
    if (!program && !load->steps.size)
        clp_load_note(load, "the bundle has no image for these devices");
    free(data);
    return program;
}
