/* What every way of building a program shares: its start, its success and its failure. */
#include "base/text.h"
#include "cache/key.h"
#include "layer/layer.h"
#include "source/build_options.h"

#include <string.h>

/* The driver has its own order of folders, so a name that is in two of them is uncertain. */
static bool flatten(layer_job *job)
{
    clp_list options = {0};
    clp_buf *reason = &job->why_not_flat;
    clp_flattening how = {.options = &options, .hide_folders = true};
    bool ok =
        (!job->unknown_inputs.size || clp_fail(reason, "%s", job->unknown_inputs.data)) &&
        clp_key_all_options(&job->load.options, job->load.devices[0].driver, &options, reason) &&
        clp_flatten(&how, NULL, clp_buf_span(&job->program->source), &job->flat, reason) &&
        (!how.is_open || clp_fail(reason, "it is not certain which file an #include means")) &&
        (!how.is_ambiguous || clp_fail(reason, "a header is in two folders"));
    job->shows_paths = how.shows_paths;
    clp_list_free(&options);
    return ok;
}

bool layer_job_open(layer_job *job, layer_program *p, const char *options)
{
    const char *flags = layer_settings_get()->flags;
    clpipe_options request = {.struct_size = sizeof request,
                              .data = "",
                              .build_options = options,
                              .devices = layer_ids(&p->build.devices),
                              .device_count = layer_id_count(&p->build.devices)};
    *job = (layer_job){.program = p, .error = CL_BUILD_PROGRAM_FAILURE};
    if (!clp_load_open(&job->load, p->context, &request)) {
        job->error = job->load.error;
        return clp_fail(&job->problem, "%s", clp_buf_str(&job->load.steps));
    }
    job->load.knows_arguments = true;
    job->form = clp_device_best_form(&job->load.devices[0]);
    for (size_t i = 0; i < job->load.device_count; i++)
        job->load.devices[i].keeps_own_language = true;
    if (flags && !clp_split_words(flags, &job->flags))
        return clp_fail(&job->problem, "a quote in CLPIPE_FLAGS is not closed");
    clp_key_of_source(clp_buf_span(&p->source), &job->load.options, job->load.devices[0].driver,
                      &job->load.source_key, &job->unknown_inputs);
    if (layer_settings_get()->capture || layer_settings_get()->bundles)
        flatten(job);
    return true;
}

void layer_job_close(layer_job *job)
{
    clp_load_close(&job->load);
    clp_list_free(&job->flags);
    clp_list_free(&job->files_read);
    clp_buf_free(&job->flat);
    clp_buf_free(&job->why_not_flat);
    clp_buf_free(&job->unknown_inputs);
    clp_buf_free(&job->problem);
    clp_buf_free(&job->cause);
}

void layer_finish(layer_build *b, cl_program program, const char *event, double seconds_saved,
                  double start)
{
    clp_lookup *lookup = &b->lookup;
    b->saves_after_launches = !lookup->is_hit && lookup->is_usable &&
                              lookup->driver->fixes_binary_when_asked && layer_saves_at_exit();
    if (!lookup->is_hit && !b->saves_after_launches &&
        clp_policy_saves(lookup, program, CLP_AFTER_BUILD))
        clp_lookup_save(lookup, program, CLP_AFTER_BUILD);
    double seconds = clp_os_seconds() - start;
    if (lookup->is_hit && lookup->build_seconds > seconds)
        seconds_saved += lookup->build_seconds - seconds;
    clp_lookup_log(lookup, CLP_FORMS[lookup->form]->name, seconds);
    layer_count(lookup->is_hit ? "hit" : event, seconds_saved);
}

bool layer_serve_bundle(layer_job *job, clp_span bundle, double seconds_saved)
{
    layer_build *b = &job->program->build;
    clp_list kept = {0};
    clp_buf options = {0};
    for (size_t i = 0; i < job->load.options.count; i++)
        if (clp_option_suits_any_image(job->load.options.items[i]))
            clp_list_add(&kept, job->load.options.items[i]);
    clp_options_format(&kept, &options);
    clpipe_options request = job->load.request;
    request.data = bundle.data;
    request.size = bundle.size;
    request.build_options = options.data;

    double start = clp_os_seconds();
    clp_load load;
    if (clp_load_open(&load, job->program->context, &request) && clp_load_read(&load)) {
        load.knows_arguments = load.has_chosen_bundle = true;
        b->built = clp_load_program(&load, &b->lookup);
    }
    if (b->built) {
        clp_buf_puts(&b->log, clp_buf_str(&load.build_log));
        if (load.image < load.bundle.count)
            clp_buf_puts(&b->kernels, load.bundle.images[load.image].kernels);
        layer_finish(b, b->built, "image", seconds_saved, start);
    } else {
        clp_fail(&job->problem, "%s", clp_buf_str(&load.steps));
        clp_lookup_free(&b->lookup);
    }
    clp_load_close(&load);
    clp_list_free(&kept);
    clp_buf_free(&options);
    return b->built != NULL;
}

cl_int layer_refuse(layer_job *job, cl_int error)
{
    layer_build *b = &job->program->build;
    b->has_failed = true;
    clp_buf_printf(&b->log, "%s\n", clp_buf_str(&job->problem));
    layer_count("failure", 0);
    return error;
}

void layer_note_fallback(layer_job *job)
{
    layer_build *b = &job->program->build;
    const char *problem = clp_buf_str(&job->problem);
    const char *cause = job->cause.size ? job->cause.data : problem;
    layer_warn("the driver built a program from source, because: %.*s", (int)strcspn(cause, "\n"),
               cause);
    if (!b->built)
        clp_build_string(job->program->native, layer_ids(&b->devices)[0], CL_PROGRAM_BUILD_LOG,
                         &b->log);
    clp_buf_printf(&b->log, "\nclpipe: the driver built this from source, because:\n%s\n", problem);
    layer_count("fallback", 0);
}
