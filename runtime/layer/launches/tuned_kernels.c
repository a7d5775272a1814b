/* Loads the tuned copies of a program's kernels, when the program is built. */
#include "cache/key.h"
#include "layer/launches/launches.h"

#include <stdlib.h>
#include <string.h>

/* With no options, as it was measured. */
static bool build_copy(const layer_job *job, layer_copy *copy, clp_buf *problem)
{
    clpipe_options request = {.struct_size = sizeof request,
                              .data = copy->tuned.copies->bundle.data,
                              .size = copy->tuned.copies->bundle.size,
                              .devices = layer_ids(&copy->devices),
                              .device_count = layer_id_count(&copy->devices)};
    clp_load load;
    clp_lookup lookup = {0};
    if (clp_load_open(&load, job->program->context, &request) && clp_load_read(&load)) {
        load.knows_arguments = load.has_chosen_bundle = true;
        copy->program = clp_load_program(&load, &lookup);
    }
    if (!copy->program)
        clp_buf_puts(problem, clp_buf_str(&load.steps));
    else if (!lookup.is_hit && lookup.is_usable && !lookup.driver->fixes_binary_when_asked &&
             clp_policy_saves(&lookup, copy->program, CLP_AFTER_BUILD))
        clp_lookup_save(&lookup, copy->program, CLP_AFTER_BUILD);
    clp_lookup_free(&lookup);
    clp_load_close(&load);
    return copy->program;
}

static bool read_copy(const char *name, layer_copy *copy, clp_buf *problem)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s/%s", layer_settings_get()->tuned_folder, name);
    int error = clp_os_read_regular(clp_buf_str(&path), CLP_MAX_FILE_SIZE, &copy->file,
                                    &(clp_file_info){0});
    clp_buf_free(&path);
    return error ? clp_fail(problem, "%s", strerror(error))
                 : clp_tuned_read(clp_buf_span(&copy->file), &copy->tuned, problem);
}

void layer_free_copies(layer_copy *copy)
{
    for (layer_copy *next; copy; copy = next) {
        next = copy->next;
        if (copy->program)
            clp_cl->clReleaseProgram(copy->program);
        clp_tuned_free(&copy->tuned);
        clp_buf_free(&copy->file);
        clp_buf_free(&copy->devices);
        free(copy);
    }
}

/* `device` is what follows the program's part of the file's name. */
static bool add_copy(layer_job *job, const char *name, const char *device)
{
    layer_copy *copy = clp_zalloc(1, sizeof *copy);
    clp_buf problem = {0};
    for (size_t i = 0; copy && i < job->load.device_count; i++)
        if (clp_starts_with(device, clp_device_digest(&job->load.devices[i]).hex))
            clp_buf_add(&copy->devices, &job->load.ids[i], sizeof(cl_device_id));
    if (copy && copy->devices.size)
        layer_count("tuned", 0);
    if (copy && copy->devices.size && read_copy(name, copy, &problem) && copy->tuned.count &&
        (!copy->tuned.copies->bundle.size || build_copy(job, copy, &problem))) {
        copy->next = job->program->build.copies;
        job->program->build.copies = copy;
        layer_count("copy", 0);
        if (!copy->tuned.copies->is_checked)
            layer_warn("the copy of '%.*s' is " CLP_UNCHECKED_ADVICE, (int)copy->tuned.kernel.size,
                       copy->tuned.kernel.data);
    } else {
        layer_free_copies(copy);
    }
    bool ok = !problem.size;
    if (!ok && layer_settings_get()->needs_copies)
        clp_fail(&job->problem, "%s: %s\n", name, problem.data);
    else if (!ok)
        layer_warn("a kernel runs untuned: %s: %.*s", name, (int)strcspn(problem.data, "\n"),
                   problem.data);
    clp_buf_free(&problem);
    return ok || !layer_settings_get()->needs_copies;
}

/* A copy was compiled with the application's options, and with none that a variable adds. */
static bool has_other_options(const layer_job *job)
{
    clp_list extra = {0};
    clp_buf reason = {0};
    bool has = !clp_key_all_options(&(clp_list){0}, job->load.devices[0].driver, &extra, &reason) ||
               extra.count || job->flags.count;
    clp_list_free(&extra);
    clp_buf_free(&reason);
    return has;
}

bool layer_load_copies(layer_job *job)
{
    const clp_list *files = &layer_settings_get()->tuned;
    bool ok = true;
    if (!files->count || !job->name.size || has_other_options(job))
        return true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const char *rest = clp_after(files->items[i], job->name.data);
        ok = !rest || add_copy(job, files->items[i], rest + 1);
    }
    return ok;
}
