#include "layer/builds/compiler.h"

#include "base/hash.h"
#include "cache/compile_key.h"
#include "compile/ask.h"
#include "layer/builds/scratch.h"
#include "layer/common/settings.h"
#include "load/compiles.h"
#include "source/build_options.h"

/* One compile serves all of the devices, and is made for the first. Source can test the macros of
 * extensions, so those must be the same. SPIR-V cannot. */
static bool check_devices(layer_builder *builder)
{
    const clp_load *load = &builder->load;
    const clp_device *first = &load->devices[0];
    for (size_t i = 1; !builder->program->build.has_il && i < load->device_count; i++)
        if (!clp_equal(clp_buf_str(&first->extensions), clp_buf_str(&load->devices[i].extensions)))
            return clp_fail(&builder->problem, "the devices have different extensions");
    if (clp_device_best_form(first) == CLP_SOURCE)
        return clp_fail(&builder->problem, "%s loads nothing that clpipe writes",
                        clp_buf_str(&first->name));
    if (!(clp_device_compiled_forms(first) & CLP_FORM_BIT(builder->form)))
        return clp_fail(&builder->problem, "clpipe cannot compile to %s for %s",
                        CLP_FORMS[builder->form]->title, clp_buf_str(&first->name));
    return true;
}

/* Only OpenCL's own options go through: an application's must never be taken for clpipe's. */
bool layer_check_options(layer_builder *builder)
{
    for (size_t i = 0; i < builder->load.options.count; i++) {
        const char *option = builder->load.options.items[i];
        if (clp_option_find(option)->use == CLP_IS_REFUSED) {
            builder->error = CL_INVALID_BUILD_OPTIONS;
            return clp_fail(&builder->problem, "clpipe does not know the option %s", option);
        }
    }
    return true;
}

static bool can_compile(layer_builder *builder)
{
    return check_devices(builder) && layer_check_options(builder);
}

/* Adds what all requests of one builder share. */
static clp_compile_request complete(const layer_builder *builder, clp_compile_request request)
{
    request.device = &builder->load.devices[0];
    if (!request.forms)
        request.forms = CLP_FORM_BIT(builder->form);
    if (!request.build_options)
        request.build_options = &builder->load.options;
    request.flags = &builder->flags;
    request.is_strict = layer_settings_get()->is_asked_strict;
    return request;
}

/* Adds the driver's macros that the source may test, as arguments for the compiler. The flags count
 * too, since they may give build options, such as another language, and name headers. */
static void ask_for_macros(const layer_builder *builder, const clp_compile_request *request,
                           clp_list *args)
{
    clp_list options = {0};
    clp_buf text = {0};
    clp_buf ignored = {0}; /* the compiler says what is wrong with the flags */
    clp_list_extend(&options, request->build_options);
    clp_options_parse(layer_settings_get()->flags, &options, &ignored);
    clp_flags_write_includes(&builder->flags, &text);
    clp_buf_add(&text, request->source->data, request->source->size);
    clp_ask_for_source(builder->program->context, &builder->load.devices[0], &options,
                       clp_buf_span(&text), args);
    if (options.failed || text.failed)
        args->failed = true;
    clp_list_free(&options);
    clp_buf_free(&text);
    clp_buf_free(&ignored);
}

bool layer_run_compiler(layer_builder *builder, clp_compile_request request, clp_buf *output)
{
    CLP_ASSERT(!output->data);
    if (!can_compile(builder) || !layer_builder_is_whole(builder))
        return false;
    clp_list macros = {0};
    request = complete(builder, request);
    if (request.source)
        ask_for_macros(builder, &request, &macros);
    request.profile = &macros;
    clp_compile_result result = clp_compile(&request);
    clp_list_free(&macros);

    bool ok = result.status == CLP_COMPILE_DONE && result.bytes.size;
    clp_buf *log = ok ? &builder->program->build.log : &builder->problem;
    clp_buf_puts(log, clp_buf_str(&result.log));
    clp_buf_free(&result.log);
    if (result.status == CLP_COMPILE_BAD_FLAGS)
        builder->error = CL_INVALID_BUILD_OPTIONS;
    /* The rest of the result gets new owners. */
    clp_buf_free(&builder->cause);
    builder->cause = result.error;
    clp_list_free(&builder->files_read);
    builder->files_read = result.files_read;
    *output = result.bytes;
    return ok;
}

/* Appends all that the compiler's output depends on. False if that is not all known: once the
 * compiler has run, it has said which files it read, and the text must cover each of them. */
static bool describe_compile(const layer_builder *builder, clp_compile_request request,
                             clp_buf *text)
{
    /* A link's inputs are temporary files, so its objects count by their bytes and not as files. */
    static const clp_list NO_FILES;
    bool is_link = !request.source && !request.module;
    const clp_list *files_read = is_link ? &NO_FILES : &builder->files_read;
    request = complete(builder, request);
    if (!clp_compiles_describe(&request, files_read, text))
        return false;
    if (builder->named_form != CLP_NO_FORM) /* so that it is not taken for the best form */
        clp_buf_puts(text, "named\n");
    layer_scratch_hide(&builder->scratch, text);
    if (is_link)
        layer_objects_identify(&builder->program->build.objects, text);
    return !text->failed;
}

/* False if the output must not be cached. It may add to `problem`. */
static bool make_key(layer_builder *builder, clp_compile_request request, clp_digest *key)
{
    if (!can_compile(builder))
        return false;
    clp_buf text = {0};
    bool has_key = describe_compile(builder, request, &text);
    *key = clp_digest_of(clp_buf_span(&text));
    clp_buf_free(&text);
    return has_key;
}

/* Runs the step, and saves its output under `key`, unless that is NULL. */
static bool compile_and_save(layer_builder *builder, clp_compile_request request,
                             layer_compile_step *step, const clp_store *store,
                             const clp_digest *key, clp_buf *output)
{
    const clp_buf *log = &builder->program->build.log;
    size_t earlier_log = log->size;
    double start = clp_os_seconds();
    if (!step(builder, request, output))
        return false;
    double seconds = clp_os_seconds() - start;

    /* A header may have changed meanwhile, or the compiler may have read one that the key lacks. */
    clp_digest key_now;
    bool key_holds =
        key && make_key(builder, request, &key_now) && clp_equal(key->hex, key_now.hex);
    if (!key_holds || !layer_builder_is_whole(builder))
        return true;
    clp_compiled compiled = {clp_buf_span(output), clp_buf_str(log) + earlier_log, seconds};
    clp_compiles_save(store, key, &builder->load.devices[0], compiled);
    return true;
}

bool layer_is_compile_cached(layer_builder *builder, clp_compile_request request)
{
    clp_store store;
    clp_digest key;
    clp_store_open(NULL, &store);
    bool has_key = store.is_on && make_key(builder, request, &key);
    bool is_found = has_key && clp_compiles_find(&store, &key, NULL, NULL);
    clp_store_close(&store);
    return is_found;
}

bool layer_compile_cached(layer_builder *builder, clp_compile_request request,
                          layer_compile_step *step, clp_buf *output)
{
    clp_store store;
    clp_digest key;
    size_t earlier_problem = builder->problem.size;
    clp_store_open(NULL, &store);
    bool has_key = store.is_on && make_key(builder, request, &key);
    clp_buf_truncate(&builder->problem, earlier_problem); /* the step will say it again */

    bool ok;
    if (has_key && clp_compiles_find(&store, &key, output, &builder->program->build.log)) {
        ok = !output->failed;
        if (!ok)
            clp_fail(&builder->problem, "out of memory");
    } else {
        ok = compile_and_save(builder, request, step, &store, has_key ? &key : NULL, output);
    }
    clp_store_close(&store);
    return ok;
}
