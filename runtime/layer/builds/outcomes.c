#include "layer/builds/outcomes.h"

#include "layer/common/device_set.h"
#include "layer/common/summary.h"
#include "layer/common/warning.h"
#include "layer/launches/coarsened_kernels.h"
#include "load/policy.h"
#include "source/build_options.h"

#include <string.h>

bool layer_serve_cached(layer_builder *builder, clp_span identity, const char *unknown_inputs,
                        double start)
{
    layer_build *build = &builder->program->build;
    CLP_ASSERT(!build->built);
    clp_lookup_open(&build->lookup, &builder->load, identity, unknown_inputs);
    build->lookup.part_type = build->part_type;
    build->built = clp_lookup_find(&build->lookup, &builder->load);
    if (!build->built) {
        double seconds_lost = clp_os_seconds() - start;
        layer_count("miss", -seconds_lost);
        return false;
    }
    clp_buf_puts(&build->log, clp_buf_str(&build->lookup.log));
    clp_buf_puts(&build->kernels, clp_buf_str(&build->lookup.kernels));
    layer_finish(builder, build->built, "source", start);
    return true;
}

/* The bundle was compiled with the application's options, so its load gets only those that still
 * apply to a compiled image. */
static void format_image_options(const clp_list *given, clp_buf *text)
{
    clp_list kept = {0};
    for (size_t i = 0; i < given->count; i++)
        if (clp_option_suits_any_image(given->items[i]))
            clp_list_add(&kept, given->items[i]);
    clp_options_format(&kept, text);
    clp_list_free(&kept);
}

/* Takes the program that was just built away from the application, and makes copies of it. */
static void set_aside_as_copies(layer_builder *builder, clp_load *load)
{
    layer_build *build = &builder->program->build;
    layer_add_coarsened_kernels(load, build->built, &build->tuned_kernels);
    if (layer_builder_is_whole(builder))
        layer_save_copy(&build->lookup, build->built);
    clp_cl->clReleaseProgram(build->built);
    build->built = NULL;
    clp_buf_truncate(&load->steps, 0);
    clp_load_note(load, "coarsened code cannot take every launch, and there is no plain code");
}

bool layer_serve_bundle(layer_builder *builder, clp_span bundle)
{
    layer_build *build = &builder->program->build;
    CLP_ASSERT(!build->built);
    clp_buf options = {0};
    format_image_options(&builder->load.options, &options);
    clpipe_options request = builder->load.request;
    request.data = bundle.data;
    request.size = bundle.size;
    request.build_options = options.data;

    double start = clp_os_seconds();
    clp_load load;
    if (clp_load_open(&load, builder->program->context, &request) && clp_load_read(&load) &&
        clp_load_read_table(&load)) {
        load.knows_arguments = true;
        load.has_chosen_bundle = true;
        build->built = clp_load_program(&load, &build->lookup);
    }
    builder->was_coarsened = build->built && layer_is_coarsened(&load.bundle);
    if (builder->was_coarsened)
        set_aside_as_copies(builder, &load);
    if (build->built) {
        clp_buf_puts(&build->log, clp_buf_str(&load.build_log));
        if (load.image < load.bundle.count)
            clp_buf_puts(&build->kernels, load.bundle.images[load.image].kernels);
        layer_finish(builder, build->built, "image", start);
    } else {
        clp_fail(&builder->problem, "%s", clp_buf_str(&load.steps));
        clp_lookup_free(&build->lookup);
    }
    clp_load_close(&load);
    clp_buf_free(&options);
    return build->built != NULL;
}

void layer_note_built(layer_builder *builder, const char *options, double start)
{
    layer_program *program = builder->program;
    clp_load *load = &builder->load;
    load->form = CLP_SOURCE;
    clp_buf_truncate(&load->build_log, 0);
    clp_build_string(program->native, load->ids[0], CL_PROGRAM_BUILD_LOG, &load->build_log);
    clp_lookup_built(&program->build.lookup, load, options, clp_os_seconds() - start);
}

/* Compares a build that took `seconds` with one without the layer. */
static double seconds_saved(const clp_lookup *lookup, double seconds)
{
    if (lookup->is_hit) {
        /* No saving is claimed where the driver's own cache may have been as quick, or where the
         * entry's time is not that of a build from source. */
        const clp_driver *driver = lookup->driver;
        bool has_own_cache = driver->own_cache_folder && clp_policy_shares_launches(driver);
        if (has_own_cache || lookup->form != CLP_SOURCE)
            return 0;
    }
    return lookup->build_seconds - seconds;
}

static void save_now_or_later(layer_build *build, cl_program program)
{
    clp_lookup *lookup = &build->lookup;
    bool gains_by_waiting =
        lookup->is_usable && !build->part_type && lookup->driver->fixes_binary_when_asked;
    if (gains_by_waiting && layer_arrange_saves_at_exit())
        build->saves_after_launches = true;
    else if (clp_policy_saves(lookup, program, CLP_AFTER_BUILD))
        clp_lookup_save(lookup, program, CLP_AFTER_BUILD);
}

void layer_finish(layer_builder *builder, cl_program program, const char *event, double start)
{
    if (!layer_builder_is_whole(builder))
        return;
    layer_build *build = &builder->program->build;
    const clp_lookup *lookup = &build->lookup;
    CLP_ASSERT(!build->saves_after_launches); /* a build is finished once */
    if (!lookup->is_hit)
        save_now_or_later(build, program);
    double seconds = clp_os_seconds() - start;
    clp_lookup_log(lookup, CLP_FORMS[lookup->form]->name, seconds);
    if (build->part_type)
        event = "part";
    else if (lookup->is_hit)
        event = "hit";
    layer_count(event, seconds_saved(lookup, seconds));
}

void layer_note_fallback(layer_builder *builder)
{
    layer_build *build = &builder->program->build;
    const char *problem = clp_buf_str(&builder->problem);
    const char *cause = builder->cause.size ? builder->cause.data : problem;
    int first_line = (int)strcspn(cause, "\n");
    layer_warn("the driver built a program from source, because: %.*s", first_line, cause);
    if (!build->built) /* after a hit, the log has the driver's already */
        clp_build_string(builder->program->native, layer_ids(&build->devices)[0],
                         CL_PROGRAM_BUILD_LOG, &build->log);
    clp_buf_printf(&build->log, "\nclpipe: the driver built this from source, because:\n%s\n",
                   problem);
    layer_count("fallback", 0);
}

cl_int layer_refuse(layer_builder *builder, cl_int error)
{
    layer_build *build = &builder->program->build;
    build->has_failed = true;
    clp_buf_printf(&build->log, "%s\n", clp_buf_str(&builder->problem));
    layer_count("failure", 0);
    return error;
}
