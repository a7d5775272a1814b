/* What every way of building a program shares: its start, its success and its failure. */
#include "cache/key.h"
#include "layer/layer.h"
#include "source/build_options.h"
#include "source/text.h"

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
        clp_flatten(&how, NULL, layer_text(job->program), &job->flat, reason) &&
        (!how.is_open || clp_fail(reason, "it is not certain which file an #include means")) &&
        (!how.is_ambiguous || clp_fail(reason, "a header is in two folders"));
    job->shows_paths = how.shows_paths;
    clp_list_free(&options);
    return ok;
}

/* Header programs become files in a folder that is searched first. */
static void add_headers(layer_job *job)
{
    const layer_headers *headers = job->headers;
    for (cl_uint i = headers->count;
         !job->lacks_headers && i-- > 0;) { /* the first of a name wins */
        const layer_program *header = layer_find(headers->programs[i]);
        clp_span text = header ? clp_buf_span(&header->source) : clp_span_of("");
        job->lacks_headers = !layer_add_file(job, headers->names[i], text, &job->unknown_inputs);
    }
    if (!job->scratch.size)
        return;
    clp_list own = job->load.options;
    job->load.options = (clp_list){0};
    clp_list_addf(&job->load.options, "-I%s", job->scratch.data);
    clp_list_extend(&job->load.options, &own);
    clp_list_free(&own);
}

bool layer_job_open(layer_job *job, layer_program *p, const char *options,
                    const layer_headers *headers)
{
    const char *flags = layer_settings_get()->flags;
    clpipe_options request = {.struct_size = sizeof request,
                              .data = "",
                              .build_options = options,
                              .devices = layer_ids(&p->build.devices),
                              .device_count = layer_id_count(&p->build.devices)};
    *job = (layer_job){.program = p,
                       .error = CL_BUILD_PROGRAM_FAILURE,
                       .headers = headers,
                       .start = clp_os_seconds(),
                       .failed_allocations = layer_failed_allocations()};
    if (!clp_load_open(&job->load, p->context, &request)) {
        job->error = job->load.error;
        return clp_fail(&job->problem, "%s", clp_buf_str(&job->load.steps));
    }
    job->load.knows_arguments = true;
    job->form = clp_device_best_form(&job->load.devices[0]);
    if (flags && !clp_split_words(flags, &job->flags))
        return clp_fail(&job->problem, "a quote in CLPIPE_FLAGS is not closed");
    if (headers)
        add_headers(job);
    if (!layer_job_is_whole(job))
        return clp_fail(&job->problem, "out of memory");
    if (!job->lacks_headers)
        clp_key_of_source(layer_text(p), &job->load.options, job->load.devices[0].driver,
                          &job->load.source_key, &job->unknown_inputs);
    if (layer_settings_get()->names_programs)
        flatten(job);
    return true;
}

bool layer_job_is_whole(const layer_job *job)
{
    return job->failed_allocations == layer_failed_allocations() &&
           !layer_settings_get()->are_incomplete;
}

/* The program may have been built without some of its options, or found under another's key. */
static void disown_build(layer_build *b)
{
    if (b->built)
        clp_cl->clReleaseProgram(b->built);
    b->built = NULL;
    b->has_failed = true;
    b->is_part = false;
    b->saves_after_launches = false;
    clp_bundle_free(&b->put_off);
    clp_buf_free(&b->log);
    clp_buf_puts(&b->log, "clpipe: out of memory\n");
}

cl_int layer_job_close(layer_job *job, cl_int error)
{
    if (!layer_job_is_whole(job)) {
        disown_build(&job->program->build);
        error = CL_OUT_OF_HOST_MEMORY;
    }
    if (job->scratch.size)
        clp_os_remove_tree(job->scratch.data);
    clp_buf_free(&job->scratch);
    clp_buf_free(&job->name);
    clp_load_close(&job->load);
    clp_list_free(&job->flags);
    clp_list_free(&job->files_read);
    clp_buf_free(&job->flat);
    clp_buf_free(&job->why_not_flat);
    clp_buf_free(&job->unknown_inputs);
    clp_buf_free(&job->problem);
    clp_buf_free(&job->cause);
    return error;
}

bool layer_find_cached(layer_job *job, clp_span identity, const char *unknown_inputs, double start)
{
    layer_build *b = &job->program->build;
    clp_lookup_open(&b->lookup, &job->load, identity, unknown_inputs);
    b->lookup.part_type = b->type;
    if (!(b->built = clp_lookup_find(&b->lookup, &job->load))) {
        layer_count("miss", start - clp_os_seconds());
        return false;
    }
    clp_buf_puts(&b->log, clp_buf_str(&b->lookup.log));
    clp_buf_puts(&b->kernels, clp_buf_str(&b->lookup.kernels));
    layer_finish(job, b->built, "source", start);
    return true;
}

void layer_note_built(layer_job *job, const char *options, double start)
{
    layer_program *p = job->program;
    job->load.form = CLP_SOURCE;
    clp_buf_truncate(&job->load.build_log, 0);
    clp_build_string(p->native, job->load.ids[0], CL_PROGRAM_BUILD_LOG, &job->load.build_log);
    clp_lookup_built(&p->build.lookup, &job->load, options, clp_os_seconds() - start);
}

/* Against a run without the layer. A driver's own cache may have been as quick as a hit. */
static double seconds_saved(const clp_lookup *lookup, double seconds)
{
    const clp_driver *driver = lookup->driver;
    if (!lookup->is_hit)
        return lookup->build_seconds - seconds;
    bool has_own_cache = driver->own_cache_folder && clp_policy_shares_launches(driver);
    return lookup->form != CLP_SOURCE || has_own_cache ? 0 : lookup->build_seconds - seconds;
}

void layer_finish(layer_job *job, cl_program program, const char *event, double start)
{
    if (!layer_job_is_whole(job))
        return;
    layer_build *b = &job->program->build;
    clp_lookup *lookup = &b->lookup;
    b->saves_after_launches = !lookup->is_hit && lookup->is_usable && !b->type &&
                              lookup->driver->fixes_binary_when_asked && layer_saves_at_exit();
    if (!lookup->is_hit && !b->saves_after_launches &&
        clp_policy_saves(lookup, program, CLP_AFTER_BUILD))
        clp_lookup_save(lookup, program, CLP_AFTER_BUILD);
    double seconds = clp_os_seconds() - start;
    clp_lookup_log(lookup, CLP_FORMS[lookup->form]->name, seconds);
    layer_count(b->type ? "part" : lookup->is_hit ? "hit" : event, seconds_saved(lookup, seconds));
}

bool layer_serve_bundle(layer_job *job, clp_span bundle)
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
        layer_finish(job, b->built, "image", start);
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
