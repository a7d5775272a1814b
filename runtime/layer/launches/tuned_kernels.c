#include "layer/launches/tuned_kernels.h"

#include "cache/key.h"
#include "layer/common/device_set.h"
#include "layer/common/settings.h"
#include "layer/common/summary.h"
#include "layer/common/warning.h"
#include "load/policy.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

void layer_free_tuned_kernels(layer_tuned_kernel *list)
{
    while (list) {
        layer_tuned_kernel *result = list;
        list = result->next;
        for (size_t i = 0; result->programs && i < result->tuned.count; i++)
            if (result->programs[i])
                clp_cl->clReleaseProgram(result->programs[i]);
        free(result->programs);
        clp_tuned_free(&result->tuned);
        clp_buf_free(&result->file);
        clp_buf_free(&result->devices);
        free(result);
    }
}

void layer_save_copy(clp_lookup *lookup, cl_program program)
{
    if (lookup->is_hit || !lookup->is_usable || lookup->driver->fixes_binary_when_asked)
        return;
    if (clp_policy_saves(lookup, program, CLP_AFTER_BUILD))
        clp_lookup_save(lookup, program, CLP_AFTER_BUILD);
}

/* Builds a copy's code with no options, as it was measured. NULL with `reason` set. */
static cl_program build_bundle(cl_context context, const clp_buf *devices, clp_span bundle,
                               clp_buf *reason)
{
    clpipe_options request = {.struct_size = sizeof request,
                              .data = bundle.data,
                              .size = bundle.size,
                              .devices = layer_ids(devices),
                              .device_count = layer_id_count(devices)};
    clp_load load;
    clp_lookup lookup = {0};
    cl_program program = NULL;
    if (clp_load_open(&load, context, &request) && clp_load_read(&load)) {
        load.knows_arguments = true;
        load.has_chosen_bundle = true;
        program = clp_load_program(&load, &lookup);
    }
    if (program)
        layer_save_copy(&lookup, program);
    else
        clp_buf_puts(reason, clp_buf_str(&load.steps));
    clp_lookup_free(&lookup);
    clp_load_close(&load);
    return program;
}

/* A copy that does not load is dropped, with its fault in `reason`. The others still serve, since
 * each is right for every launch that passes its own guard. False if no copy is left. */
static bool build_copies(cl_context context, layer_tuned_kernel *result, clp_buf *reason)
{
    clp_tuned *tuned = &result->tuned;
    result->programs = clp_zalloc(tuned->count, sizeof(cl_program));
    if (!result->programs)
        return false;
    size_t ready = 0;
    while (ready < tuned->count) {
        clp_span bundle = tuned->copies[ready].bundle;
        if (bundle.size)
            result->programs[ready] = build_bundle(context, &result->devices, bundle, reason);
        if (bundle.size && !result->programs[ready])
            clp_tuned_remove(tuned, ready);
        else
            ready++;
    }
    return ready > 0;
}

static bool read_result(const char *file_name, layer_tuned_kernel *result, clp_buf *reason)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s/%s", layer_settings_get()->tuned_folder, file_name);
    int error = clp_os_read_regular(clp_buf_str(&path), CLP_MAX_FILE_SIZE, &result->file,
                                    &(clp_file_info){0});
    clp_buf_free(&path);
    if (error)
        return clp_fail(reason, "%s", strerror(error));
    return clp_tuned_read(clp_buf_span(&result->file), &result->tuned, reason);
}

static void warn_if_unchecked(const clp_tuned *tuned)
{
    for (size_t i = 0; i < tuned->count; i++)
        if (!tuned->copies[i].is_checked) {
            layer_warn("the copy of '%.*s' is " CLP_UNCHECKED_ADVICE, (int)tuned->kernel.size,
                       tuned->kernel.data);
            return;
        }
}

/* NULL if the file is for none of the load's devices, or has no copy that can serve. `reason` gets
 * any fault. `device_part` is the file's name from the device's digest on. */
static layer_tuned_kernel *load_result(const clp_load *load, const char *file_name,
                                       const char *device_part, clp_buf *reason)
{
    layer_tuned_kernel *result = clp_zalloc(1, sizeof *result);
    if (!result)
        return NULL;
    for (size_t i = 0; i < load->device_count; i++)
        if (clp_starts_with(device_part, clp_device_digest(&load->devices[i]).hex))
            clp_buf_add(&result->devices, &load->ids[i], sizeof(cl_device_id));
    bool serves = false;
    if (result->devices.size) {
        layer_count("tuned", 0); /* a result has matched */
        result->buffer_alignment = clp_buffer_alignment(layer_ids(&result->devices)[0]);
        if (read_result(file_name, result, reason))
            serves = build_copies(load->context, result, reason);
    }
    if (!serves) {
        layer_free_tuned_kernels(result);
        return NULL;
    }
    layer_count("copy", 0); /* a kernel is tuned */
    warn_if_unchecked(&result->tuned);
    return result;
}

/* False, with `problem`, if the result has a fault that must fail the application's build. */
static bool add_result(const clp_load *load, const char *file_name, const char *device_part,
                       layer_tuned_kernel **list, clp_buf *problem)
{
    clp_buf reason = {0};
    layer_tuned_kernel *result = load_result(load, file_name, device_part, &reason);
    if (result) {
        result->next = *list;
        *list = result;
    }
    bool is_fatal = reason.size && layer_settings_get()->is_asked_strict;
    if (is_fatal) {
        clp_fail(problem, "%s: %s\n", file_name, reason.data);
    } else if (reason.size) {
        int first_line = (int)strcspn(reason.data, "\n");
        const char *effect = result ? "runs without some of its copies" : "runs untuned";
        layer_warn("a kernel %s: %s: %.*s", effect, file_name, first_line, reason.data);
    }
    clp_buf_free(&reason);
    return !is_fatal;
}

/* A copy was compiled with the application's options, and with none that the driver takes from one
 * of its variables. */
static bool driver_may_add_options(const clp_driver *driver)
{
    clp_list added = {0};
    clp_buf ignored = {0};
    bool are_known = clp_key_all_options(&(clp_list){0}, driver, &added, &ignored);
    bool may_add = !are_known || added.count;
    clp_list_free(&added);
    clp_buf_free(&ignored);
    return may_add;
}

bool layer_load_tuned_kernels(const clp_load *load, const char *program_name,
                              layer_tuned_kernel **list, clp_buf *problem)
{
    const clp_list *files = &layer_settings_get()->tuned_files;
    if (!files->count || driver_may_add_options(load->devices[0].driver))
        return true;
    for (size_t i = 0; i < files->count; i++) {
        const char *dot = clp_after(files->items[i], program_name);
        if (dot && !add_result(load, files->items[i], dot + 1, list, problem))
            return false;
    }
    return true;
}
