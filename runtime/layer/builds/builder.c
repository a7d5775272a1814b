#include "layer/builds/builder.h"

#include "cache/key.h"
#include "compile/spawn.h"
#include "layer/builds/scratch.h"
#include "layer/common/device_set.h"
#include "layer/common/settings.h"
#include "source/flatten.h"

/* Sets `flat`, and `why_not_flat` if the driver might read other text than that. */
static void flatten(layer_builder *builder)
{
    clp_buf *reason = &builder->why_not_flat;
    if (builder->unknown_inputs.size) {
        clp_fail(reason, "%s", builder->unknown_inputs.data);
        return;
    }
    const clp_load *load = &builder->load;
    clp_list options = {0};
    clp_flattening how = {.options = &options, .hide_folders = true};
    bool is_flat = clp_key_all_options(&load->options, load->devices[0].driver, &options, reason);
    if (is_flat)
        is_flat = clp_flatten(&how, NULL, layer_text(builder->program), &builder->flat, reason);
    if (is_flat && how.is_open)
        clp_fail(reason, "it is not certain which file an #include means");
    else if (is_flat && how.is_ambiguous) /* the driver has its own order of folders */
        clp_fail(reason, "a header is in two folders");
    builder->shows_paths = how.shows_paths;
    clp_list_free(&options);
}

/* Among headers of one name the first counts, so they are written from the last to the first. */
static bool write_headers(layer_builder *builder)
{
    const layer_headers *headers = builder->headers;
    for (cl_uint left = headers->count; left > 0; left--) {
        const layer_program *header = layer_find(headers->programs[left - 1]);
        clp_span text = header ? clp_buf_span(&header->source) : clp_span_of("");
        if (!layer_scratch_add(&builder->scratch, headers->names[left - 1], text,
                               &builder->unknown_inputs))
            return false;
    }
    return true;
}

/* Keys and clpipe's compiler read headers from files. So header programs become files, in a folder
 * that is searched first. */
static void add_headers(layer_builder *builder)
{
    builder->lacks_headers = !write_headers(builder);
    if (!builder->scratch.size)
        return;
    clp_list *options = &builder->load.options;
    clp_list given = *options;
    *options = (clp_list){0};
    clp_list_addf(options, "-I%s", builder->scratch.data);
    clp_list_extend(options, &given);
    clp_list_free(&given);
}

bool layer_builder_open(layer_builder *builder, layer_program *program, const char *options,
                        const layer_headers *headers)
{
    const layer_settings *settings = layer_settings_get();
    clpipe_options request = {.struct_size = sizeof request,
                              .data = "",
                              .build_options = options,
                              .devices = layer_ids(&program->build.devices),
                              .device_count = layer_id_count(&program->build.devices)};
    *builder = (layer_builder){.program = program,
                               .error = CL_BUILD_PROGRAM_FAILURE,
                               .headers = headers,
                               .start = clp_os_seconds(),
                               .failed_allocations = clp_failed_allocations()};
    clp_load *load = &builder->load;
    if (!clp_load_open(load, program->context, &request)) {
        builder->error = load->error;
        return clp_fail(&builder->problem, "%s", clp_buf_str(&load->steps));
    }
    load->knows_arguments = true;
    if (settings->flags && !clp_split_words(settings->flags, &builder->flags))
        return clp_fail(&builder->problem, "a quote in CLPIPE_FLAGS is not closed");
    if (clp_list_value(&builder->flags, "--coarsen="))
        clp_list_add(&builder->flags, "--of-application");
    builder->named_form = clp_flags_take_form(&builder->flags);
    builder->form = builder->named_form;
    if (builder->form == CLP_NO_FORM)
        builder->form = clp_device_best_form(&load->devices[0]);
    if (headers)
        add_headers(builder);
    if (!layer_builder_is_whole(builder))
        return clp_fail(&builder->problem, "out of memory");
    if (!builder->lacks_headers)
        clp_key_of_source(layer_text(program), &load->options, load->devices[0].driver,
                          &load->source_key, &builder->unknown_inputs);
    bool keeps_text = headers && (settings->flags || settings->lends_il);
    if (settings->names_programs || keeps_text)
        flatten(builder);
    return true;
}

bool layer_builder_is_whole(const layer_builder *builder)
{
    return builder->failed_allocations == clp_failed_allocations() &&
           !layer_settings_get()->are_incomplete;
}

/* After memory ran out, the program may have been built without some of its options, or found under
 * another program's key. */
static void disown_build(layer_build *build)
{
    if (build->built)
        clp_cl->clReleaseProgram(build->built);
    build->built = NULL;
    build->has_failed = true;
    build->is_part = false;
    build->saves_after_launches = false;
    build->is_put_off = false;
    clp_buf_free(&build->log);
    clp_buf_puts(&build->log, "clpipe: out of memory\n");
}

cl_int layer_builder_close(layer_builder *builder, cl_int error)
{
    if (!layer_builder_is_whole(builder)) {
        disown_build(&builder->program->build);
        error = CL_OUT_OF_HOST_MEMORY;
    }
    layer_scratch_free(&builder->scratch);
    clp_buf_free(&builder->name);
    clp_load_close(&builder->load);
    clp_list_free(&builder->flags);
    clp_list_free(&builder->files_read);
    clp_buf_free(&builder->module);
    clp_buf_free(&builder->flat);
    clp_buf_free(&builder->why_not_flat);
    clp_buf_free(&builder->unknown_inputs);
    clp_buf_free(&builder->problem);
    clp_buf_free(&builder->cause);
    return error;
}
