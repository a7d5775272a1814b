/* Compiles an application's source with clpipe-cc, for the real device. */
#include "base/hash.h"
#include "cache/compile_key.h"
#include "cache/key.h"
#include "compile/ask.h"
#include "layer/layer.h"
#include "source/build_options.h"

#include <string.h>

static bool check_devices(layer_job *job)
{
    const clp_device *device = &job->load.devices[0];
    for (size_t i = 1; i < job->load.device_count; i++)
        if (!clp_equal(clp_buf_str(&device->extensions),
                       clp_buf_str(&job->load.devices[i].extensions)))
            return clp_fail(&job->problem, "the devices have different extensions");
    if (clp_device_best_form(device) == CLP_SOURCE)
        return clp_fail(&job->problem, "%s loads nothing that clpipe writes",
                        clp_buf_str(&device->name));
    return true;
}

/* Only OpenCL's own options go through: an application's must never be taken for clpipe's. */
static bool check_options(layer_job *job)
{
    for (size_t i = 0; i < job->load.options.count; i++) {
        const char *option = job->load.options.items[i];
        if (clp_option_find(option)->use == CLP_IS_REFUSED) {
            job->error = CL_INVALID_BUILD_OPTIONS;
            return clp_fail(&job->problem, "clpipe does not know the option %s", option);
        }
    }
    return true;
}

/* Adds what every compile of the job shares. With no forms, the job's is made. */
static clp_compile_request complete(const layer_job *job, clp_compile_request request)
{
    request.device = &job->load.devices[0];
    if (!request.forms)
        request.forms = CLP_FORM_BIT(job->form);
    request.build_options = &job->load.options;
    request.flags = &job->flags;
    request.is_strict = layer_settings_get()->strict;
    return request;
}

/* The flags may give build options too, such as another language, and headers. */
static void ask_driver(const layer_job *job, clp_span source, clp_list *args)
{
    clp_list options = {0};
    clp_buf text = {0}, ignored = {0}; /* the compiler says what is wrong with the flags */
    clp_list_extend(&options, &job->load.options);
    clp_options_parse(layer_settings_get()->flags, &options, &ignored);
    clp_flags_write_includes(&job->flags, &text);
    clp_buf_add(&text, source.data, source.size);
    clp_ask_for_source(job->program->context, &job->load.devices[0], &options, clp_buf_span(&text),
                       args);
    args->failed |= options.failed || text.failed;
    clp_list_free(&options);
    clp_buf_free(&text);
    clp_buf_free(&ignored);
}

static bool compile(layer_job *job, clp_compile_request request, clp_buf *output)
{
    if (!check_devices(job) || !check_options(job))
        return false;
    clp_list macros = {0};
    if (request.source)
        ask_driver(job, *request.source, &macros);
    request.profile = &macros;
    request = complete(job, request);
    clp_compile_result result = clp_compile(&request);
    clp_list_free(&macros);
    bool ok = !result.status && result.bytes.size;
    clp_buf_puts(ok ? &job->program->build.log : &job->problem, clp_buf_str(&result.log));
    if (result.status == CLP_COMPILE_BAD_FLAGS)
        job->error = CL_INVALID_BUILD_OPTIONS;
    clp_buf_free(&job->cause);
    job->cause = result.error;
    clp_list_free(&job->files_read);
    job->files_read = result.files_read;
    *output = result.bytes;
    clp_buf_free(&result.log);
    return ok;
}

/* What the driver's macros depend on, since they are asked for only after a miss. */
static bool add_dialect(const clp_device *device, clp_buf *text)
{
    clp_buf ignored = {0};
    clp_key_add(text, "dialect", clp_span_of(clp_device_dialect(device).hex));
    clp_key_add_settings(text, device);
    bool is_covered = clp_key_add_environment(text, &ignored);
    clp_buf_free(&ignored);
    return is_covered;
}

/* Once the compiler has run, it has said which files it read, and the key must have them all. */
static bool make_key(layer_job *job, clp_compile_request request, clp_digest *key)
{
    const clp_bundle *objects = &job->program->build.objects;
    clp_buf text = {0};
    request.inputs = NULL; /* those are the objects */
    request = complete(job, request);
    bool ok =
        check_devices(job) && check_options(job) &&
        clp_key_add_compile(&text, layer_text(job->program), &job->load.options, &job->flags,
                            request.forms, objects->count ? &(clp_list){0} : &job->files_read) &&
        clp_compile_identity(&request, &text) && add_dialect(request.device, &text);
    layer_hide_scratch(job, &text);
    for (size_t i = 0; i < objects->count; i++)
        clp_key_add(&text, "object", objects->images[i].data);
    ok = ok && !text.failed;
    *key = clp_digest_of(clp_buf_span(&text));
    clp_buf_free(&text);
    return ok;
}

/* The compiler's output has an entry of its own, since the driver's binary may not be saved. */
bool layer_compile_cached(layer_job *job, clp_compile_request request, clp_buf *output)
{
    clp_store store;
    clp_digest key, again;
    clp_entry entry = {0};
    clp_buf file = {0}, ignored = {0}, *log = &job->program->build.log;
    size_t earlier_problem = job->problem.size, earlier_log = log->size;
    clp_store_open(NULL, &store);
    bool has_key = store.is_on && make_key(job, request, &key);
    clp_buf_truncate(&job->problem, earlier_problem);

    bool ok;
    double start = clp_os_seconds();
    if (has_key && clp_store_find(&store, key.hex, &entry, &file, &ignored) == CLP_NO_MISS) {
        clp_buf_puts(log, entry.log);
        clp_buf_add(output, entry.data.data, entry.data.size);
        ok = !output->failed || clp_fail(&job->problem, "out of memory");
    } else {
        ok = compile(job, request, output);
        entry = (clp_entry){.key = key.hex,
                            .label = "clpipe's output for a program in memory",
                            .device = job->load.devices[0].name.data,
                            .form = "source",
                            .log = clp_buf_str(log) + earlier_log,
                            .microseconds = (uint64_t)((clp_os_seconds() - start) * 1e6),
                            .data = clp_buf_span(output)};
        if (ok && has_key && make_key(job, request, &again) && clp_equal(key.hex, again.hex) &&
            layer_job_is_whole(job) && clp_store_prepare(&store, &ignored))
            clp_store_put(&store, &entry, &ignored);
    }
    clp_store_close(&store);
    clp_buf_free(&file);
    clp_buf_free(&ignored);
    return ok;
}

static bool serve_in_form(layer_job *job, clp_compile_request request)
{
    clp_buf bundle = {0};
    bool is_served = layer_compile_cached(job, request, &bundle) &&
                     layer_serve_bundle(job, clp_buf_span(&bundle));
    clp_buf_free(&bundle);
    return is_served;
}

/* One form may hold what another cannot, or what the driver cannot build from another. If none
 * serves, the best form's failure is the one to report. */
static bool serve(layer_job *job, clp_compile_request request)
{
    const clp_form best = job->form;
    clp_buf *log = &job->program->build.log;
    size_t log_size = log->size;
    bool is_served = serve_in_form(job, request);
    clp_buf problem = job->problem, cause = job->cause;
    job->problem = job->cause = (clp_buf){0};
    FOR_FORMS (form, CLP_ALL_FORMS & ~CLP_FORM_BIT(best) & ~CLP_FORM_BIT(CLP_SOURCE))
        if (!is_served && !CLP_FORMS[form]->needs_tool &&
            clp_device_takes(&job->load.devices[0], form)) {
            job->form = form;
            clp_buf_truncate(log, log_size);
            is_served = serve_in_form(job, request);
        }
    clp_buf_free(&job->problem);
    clp_buf_free(&job->cause);
    job->problem = problem;
    job->cause = cause;
    return is_served;
}

bool layer_serve_compiled(layer_job *job)
{
    clp_span source = layer_text(job->program);
    clp_buf_truncate(&job->problem, 0);
    return serve(job, (clp_compile_request){.source = &source});
}

bool layer_has_linked_before(layer_job *job)
{
    clp_store store;
    clp_digest key;
    clp_buf file = {0}, ignored = {0};
    clp_store_open(NULL, &store);
    bool is_found =
        store.is_on && make_key(job, (clp_compile_request){0}, &key) &&
        clp_store_find(&store, key.hex, &(clp_entry){0}, &file, &ignored) == CLP_NO_MISS;
    clp_store_close(&store);
    clp_buf_free(&file);
    clp_buf_free(&ignored);
    return is_found;
}

bool layer_serve_linked(layer_job *job)
{
    const layer_build *b = &job->program->build;
    clp_list paths = {0};
    clp_buf name = {0};
    clp_buf_truncate(&job->problem, 0);
    bool ok = b->objects.count ||
              clp_fail(&job->problem, b->has_binary_input
                                          ? "an input of the link is the driver's own binary"
                                          : "clpipe did not compile every input of the link");
    for (size_t i = 0; ok && i < b->objects.count; i++) {
        clp_buf_truncate(&name, 0);
        clp_buf_printf(&name, "%zu.bc", i);
        ok = layer_add_file(job, clp_buf_str(&name), b->objects.images[i].data, &job->problem);
        clp_list_addf(&paths, "%s/%s", clp_buf_str(&job->scratch), clp_buf_str(&name));
    }
    ok = ok && serve(job, (clp_compile_request){.inputs = &paths});
    clp_list_free(&paths);
    clp_buf_free(&name);
    return ok;
}
