/* Compiles an application's source with clpipe-cc, for the real device. */
#include "base/hash.h"
#include "layer/layer.h"
#include "source/build_options.h"

#include <inttypes.h>
#include <string.h>

static bool add_target(layer_job *job, clp_list *args)
{
    const clp_device *device = &job->load.devices[0];
    for (size_t i = 1; i < job->load.device_count; i++)
        if (!clp_equal(clp_buf_str(&device->extensions),
                       clp_buf_str(&job->load.devices[i].extensions)))
            return clp_fail(&job->problem, "the devices have different extensions");
    if (clp_device_best_form(device) == CLP_SOURCE)
        return clp_fail(&job->problem, "%s loads nothing that clpipe writes",
                        clp_buf_str(&device->name));
    clp_device_compiler_args(device, args);
    return true;
}

/* Only OpenCL's own options go through: an application's must never be taken for clpipe's. */
static bool add_options(layer_job *job, clp_list *args)
{
    for (size_t i = 0; i < job->load.options.count; i++) {
        const char *option = job->load.options.items[i];
        if (clp_option_find(option)->use == CLP_IS_REFUSED) {
            job->error = CL_INVALID_BUILD_OPTIONS;
            return clp_fail(&job->problem, "clpipe does not know the option %s", option);
        }
        clp_list_add(args, option);
    }
    return true;
}

static bool make_command(layer_job *job, clp_list *args)
{
    clp_buf folder = {0};
    clp_os_own_folder(&folder);
    clp_list_addf(args, "%s/%s/clpipe-cc", clp_buf_str(&folder), CLPIPE_LIB_TO_LIBEXEC);
    clp_buf_free(&folder);
    if (layer_settings_get()->strict)
        clp_list_add(args, "--strict");
    bool ok = add_target(job, args) && add_options(job, args);
    clp_list_extend(args, &job->flags);
    return ok;
}

bool layer_compile(layer_job *job, const clp_list *more, clp_span input, clp_buf *output)
{
    clp_list args = {0};
    clp_buf messages = {0};
    clp_process process = {.input = input, .output = output, .errors = &messages};
    bool ok = make_command(job, &args);
    clp_list_extend(&args, more);
    ok = ok && (!args.failed || clp_fail(&job->problem, "out of memory"));
    int error = ok ? clp_os_run(args.items, &process) : 0;
    if (error)
        ok = clp_fail(&job->problem, "cannot run %s: %s", args.items[0], strerror(error));
    else if (ok && (process.status || !output->size))
        ok = clp_fail(&job->problem, "%s", clp_buf_str(&messages));
    else
        clp_buf_puts(&job->program->build.log, clp_buf_str(&messages));
    if (process.status == 2)
        job->error = CL_INVALID_BUILD_OPTIONS;
    clp_list_free(&args);
    clp_buf_free(&messages);
    return ok;
}

/* The flags may name more folders and macros, so the headers are looked for again with those. */
static bool make_key(layer_job *job, clp_digest *key)
{
    clp_list args = {0}, options = {0};
    clp_buf text = {0}, reason = {0};
    clp_file_info compiler = {0};
    bool ok = make_command(job, &args) && !args.failed && !clp_os_info(args.items[0], &compiler);
    clp_list_extend(&options, &job->load.options);
    ok = ok && clp_options_parse(layer_settings_get()->flags, &options, &reason) &&
         !strstr(layer_settings_get()->flags, "--load-pass-plugin");
    ok = ok && layer_flatten(job, (clp_flattening){.options = &options}, &text, &reason);
    clp_buf_printf(&text, "\n%s %" PRIu64 " %.0f ", CLPIPE_VERSION, compiler.size,
                   compiler.modified * 1e3);
    clp_join_words(&args, &text);
    *key = clp_digest_of(clp_buf_span(&text));
    ok = ok && !text.failed;
    clp_list_free(&args);
    clp_list_free(&options);
    clp_buf_free(&text);
    clp_buf_free(&reason);
    return ok;
}

static bool compile_source(layer_job *job, clp_buf *bundle)
{
    clp_list more = {0};
    clp_list_addf(&more, "--emit=%s", CLP_FORMS[clp_device_best_form(&job->load.devices[0])].name);
    clp_list_split(&more, "-xcl --bundle -o- -", " ");
    bool ok = layer_compile(job, &more, clp_buf_span(&job->program->source), bundle);
    clp_list_free(&more);
    return ok;
}

/* The compiler's output has an entry of its own, since the driver's binary may not be saved. */
bool layer_serve_compiled(layer_job *job)
{
    clp_store store;
    clp_digest key, again;
    clp_entry entry = {0};
    clp_buf bytes = {0}, ignored = {0}, *log = &job->program->build.log;
    clp_store_open(NULL, &store);
    bool has_key = store.is_on && make_key(job, &key);
    clp_buf_truncate(&job->problem, 0);

    bool is_served;
    double start = clp_os_seconds();
    if (has_key && clp_store_get(&store, key.hex, &entry, &bytes, &ignored)) {
        clp_buf_puts(log, entry.log);
        is_served = layer_serve_bundle(job, entry.data, (double)entry.microseconds * 1e-6);
    } else {
        clp_buf_truncate(&bytes, 0);
        is_served = compile_source(job, &bytes);
        entry = (clp_entry){.key = key.hex,
                            .label = "clpipe's output for a program in memory",
                            .device = job->load.devices[0].name.data,
                            .form = "source",
                            .log = log->data,
                            .microseconds = (uint64_t)((clp_os_seconds() - start) * 1e6),
                            .data = clp_buf_span(&bytes)};
        if (is_served && has_key && make_key(job, &again) && clp_equal(key.hex, again.hex) &&
            clp_store_prepare(&store, &ignored))
            clp_store_put(&store, &entry, &ignored);
        is_served = is_served && layer_serve_bundle(job, entry.data, 0);
    }
    clp_store_close(&store);
    clp_buf_free(&bytes);
    clp_buf_free(&ignored);
    return is_served;
}
