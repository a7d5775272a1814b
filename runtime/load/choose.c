/* Chooses the images to try, from the devices' queries and the options alone. */
#include "load/load.h"

#include "source/build_options.h"

#include <stdlib.h>
#include <string.h>

/* How well an image suits the options; lower is better. Among equals, the first wins. */
typedef size_t rank;
#define UNUSABLE SIZE_MAX
#define OVERRIDDEN (SIZE_MAX - 1) /* source of a variant that was not asked for */

static rank rank_options(const clp_load *load, const clp_image *image, clp_buf *reason)
{
    clp_list built = {0};
    rank result = UNUSABLE;
    if (clp_options_parse(image->options, &built, reason)) {
        const char *unmet = clp_options_unmet(&load->options, &built);
        if (!unmet)
            result = built.count; /* the variant with the least that was not asked for */
        else if (image->form == CLP_SOURCE && !clp_has_word(image->needs, "same-options"))
            result = OVERRIDDEN;
        else if (load->bundle.is_bare)
            clp_fail(reason,
                     "it is compiled already, so %s cannot apply; a bundle records its "
                     "options and can hold the source",
                     unmet);
        else
            clp_fail(reason, "it was compiled with '%s', not with %s", image->options, unmet);
    }
    clp_list_free(&built);
    return result;
}

/* The best image of this form that devices `first` to `end` all accept, or NULL. */
static const clp_image *choose(clp_load *load, clp_form form, size_t first, size_t end)
{
    const clp_image *best = NULL;
    rank best_rank = UNUSABLE;
    clp_list reasons = {0};
    for (size_t i = 0; i < load->bundle.count; i++) {
        const clp_image *image = &load->bundle.images[i];
        if (image->form != form)
            continue;
        clp_buf reason = {0};
        bool accepted = CLP_FORMS[form]->handover == CLP_AS_IL ||
                        !load->request.spec_constant_count ||
                        clp_fail(&reason, "only SPIR-V takes specialisation constants");
        for (size_t d = first; accepted && d < end; d++)
            accepted = clp_device_accepts(&load->devices[d], image, &reason);
        rank this_rank = accepted ? rank_options(load, image, &reason) : UNUSABLE;
        if (accepted && this_rank == UNUSABLE && load->error == CL_INVALID_BINARY)
            load->error = CL_INVALID_BUILD_OPTIONS;
        if (this_rank < best_rank) {
            best = image;
            best_rank = this_rank;
        }
        clp_list_add_once(&reasons, clp_buf_str(&reason));
        clp_buf_free(&reason);
    }
    for (size_t i = 0; !best && i < reasons.count; i++)
        clp_load_note(load, "%s: %s", CLP_FORMS[form]->title, reasons.items[i]);
    clp_list_free(&reasons);
    return best;
}

static void format_options(const clp_load *load, const clp_image *image, clp_buf *out)
{
    clp_list built = {0}, all = {0};
    clp_buf ignored = {0};
    clp_options_parse(image->options, &built, &ignored); /* choose() has checked them */
    clp_options_merge(&built, &load->options, &all);
    for (size_t i = all.count; image->form != CLP_SOURCE && i-- > 0;)
        if (!(clp_option_find(all.items[i])->passed_with & CLP_FORM_BIT(image->form)))
            clp_list_remove(&all, i);
    if (CLP_FORMS[image->form]->build_options)
        clp_buf_puts(out, CLP_FORMS[image->form]->build_options);
    clp_options_format(&all, out);
    out->failed |= built.failed;
    clp_list_free(&built);
    clp_list_free(&all);
    clp_buf_free(&ignored);
}

static cl_program build_image(clp_load *load, const clp_image *image, clp_span *data)
{
    clp_buf *options = &load->built_options;
    clp_buf_truncate(options, 0);
    if (image->form == CLP_SOURCE && load->bundle.is_bare) {
        data[0] = load->input;
        clp_buf_puts(options, clp_buf_str(&load->source_options));
    } else {
        format_options(load, image, options);
    }
    clp_attempt attempt = {
        .form = load->form = image->form,
        .data = data,
        .options = clp_buf_str(options),
        .expects_kernels = load->bundle.is_bare ? image->form != CLP_SOURCE : *image->kernels != 0,
    };
    load->error = CL_OUT_OF_HOST_MEMORY;
    return options->failed ? NULL : clp_build(load, &attempt);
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
    return build_image(load, first, data);
}

cl_program clp_load_bundle(clp_load *load)
{
    clp_span *data = clp_zalloc(load->device_count, sizeof *data);
    cl_program program = NULL;
    load->error = data ? CL_INVALID_BINARY : CL_OUT_OF_HOST_MEMORY;
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (!data || (program = try_form(load, form, data)))
            break;
    if (!program && !load->steps.size)
        clp_load_note(load, "the bundle has no image for these devices");
    free(data);
    return program;
}
