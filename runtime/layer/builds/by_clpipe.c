#include "layer/builds/by_clpipe.h"

#include "base/hash.h"
#include "cache/compile_key.h"
#include "cache/key.h"
#include "compile/ask.h"
#include "compile/spawn.h"
#include "layer/builds/outcomes.h"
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

/* Adds what all requests of one builder share. A request with no forms gets the builder's. */
static clp_compile_request complete(const layer_builder *builder, clp_compile_request request)
{
    request.device = &builder->load.devices[0];
    if (!request.forms)
        request.forms = CLP_FORM_BIT(builder->form);
    request.build_options = &builder->load.options;
    request.flags = &builder->flags;
    request.is_strict = layer_settings_get()->is_asked_strict;
    return request;
}

/* Adds the driver's macros that the source may test, as arguments for the compiler. The flags count
 * too, since they may give build options, such as another language, and name headers. */
static void ask_for_macros(const layer_builder *builder, clp_span source, clp_list *args)
{
    clp_list options = {0};
    clp_buf text = {0};
    clp_buf ignored = {0}; /* the compiler says what is wrong with the flags */
    clp_list_extend(&options, &builder->load.options);
    clp_options_parse(layer_settings_get()->flags, &options, &ignored);
    clp_flags_write_includes(&builder->flags, &text);
    clp_buf_add(&text, source.data, source.size);
    clp_ask_for_source(builder->program->context, &builder->load.devices[0], &options,
                       clp_buf_span(&text), args);
    if (options.failed || text.failed)
        args->failed = true;
    clp_list_free(&options);
    clp_buf_free(&text);
    clp_buf_free(&ignored);
}

static bool run_compiler(layer_builder *builder, clp_compile_request request, clp_buf *output)
{
    CLP_ASSERT(!output->data);
    if (!can_compile(builder) || !layer_builder_is_whole(builder))
        return false;
    clp_list macros = {0};
    if (request.source)
        ask_for_macros(builder, *request.source, &macros);
    request.profile = &macros;
    request = complete(builder, request);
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
    const clp_bundle *objects = &builder->program->build.objects;
    const clp_list *files_read = objects->count ? &NO_FILES : &builder->files_read;
    request = complete(builder, request);
    if (!clp_compiles_describe(&request, files_read, text))
        return false;
    if (builder->named_form != CLP_NO_FORM) /* so that prefer_cached_form does not find it */
        clp_buf_puts(text, "named\n");
    layer_scratch_hide(&builder->scratch, text);
    for (size_t i = 0; i < objects->count; i++)
        clp_key_add(text, "object", objects->images[i].data);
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

/* Runs the compiler, and saves its output under `key`, unless that is NULL. */
static bool compile_and_save(layer_builder *builder, clp_compile_request request,
                             const clp_store *store, const clp_digest *key, clp_buf *output)
{
    const clp_buf *log = &builder->program->build.log;
    size_t earlier_log = log->size;
    double start = clp_os_seconds();
    if (!run_compiler(builder, request, output))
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

/* Whether the cache has the output. It may add to `problem`. */
static bool is_cached(layer_builder *builder, clp_compile_request request)
{
    clp_store store;
    clp_digest key;
    clp_store_open(NULL, &store);
    bool has_key = store.is_on && make_key(builder, request, &key);
    bool is_found = has_key && clp_compiles_find(&store, &key, NULL, NULL);
    clp_store_close(&store);
    return is_found;
}

/* Sets the empty `output` from the cache, or else by running the compiler. */
static bool compile_cached(layer_builder *builder, clp_compile_request request, clp_buf *output)
{
    clp_store store;
    clp_digest key;
    size_t earlier_problem = builder->problem.size;
    clp_store_open(NULL, &store);
    bool has_key = store.is_on && make_key(builder, request, &key);
    clp_buf_truncate(&builder->problem, earlier_problem); /* run_compiler will say it again */

    bool ok;
    if (has_key && clp_compiles_find(&store, &key, output, &builder->program->build.log)) {
        ok = !output->failed;
        if (!ok)
            clp_fail(&builder->problem, "out of memory");
    } else {
        ok = compile_and_save(builder, request, &store, has_key ? &key : NULL, output);
    }
    clp_store_close(&store);
    return ok;
}

static bool compile_and_serve(layer_builder *builder, clp_compile_request request)
{
    builder->was_coarsened = false;
    clp_buf bundle = {0};
    bool is_served = false;
    if (compile_cached(builder, request, &bundle))
        is_served = layer_serve_bundle(builder, clp_buf_span(&bundle));
    clp_buf_free(&bundle);
    return is_served;
}

/* Tries the builder's `form`. Coarsened code only gives copies, so the program itself is then
 * compiled again without --coarsen. The log has that compile's messages already. */
static bool serve_in_form(layer_builder *builder, clp_compile_request request)
{
    bool is_served = compile_and_serve(builder, request);
    if (!builder->was_coarsened)
        return is_served;
    clp_list given = builder->flags;
    builder->flags = (clp_list){0};
    clp_list_extend(&builder->flags, &given);
    if (clp_list_remove_starting(&builder->flags, "--coarsen=")) {
        size_t log_size = builder->program->build.log.size;
        clp_buf_truncate(&builder->problem, 0);
        is_served = compile_and_serve(builder, request);
        clp_buf_truncate(&builder->program->build.log, log_size);
    }
    clp_list_free(&builder->flags);
    builder->flags = given;
    return is_served;
}

/* Tries the device's other forms by rank, but none that takes a vendor's tool. Each try starts from
 * the first `log_size` bytes of the build log. */
static bool serve_in_other_form(layer_builder *builder, clp_compile_request request,
                                size_t log_size)
{
    const clp_form_set others =
        clp_device_compiled_forms(&builder->load.devices[0]) & ~CLP_FORM_BIT(builder->form);
    FOR_FORMS (form, others) {
        builder->form = form;
        clp_buf_truncate(&builder->program->build.log, log_size);
        if (serve_in_form(builder, request))
            return true;
    }
    return false;
}

/* Starts from the best form that an earlier build was compiled to. A form that was refused leaves
 * no entry, and would start the compiler at every build. */
static void prefer_cached_form(layer_builder *builder, clp_compile_request request)
{
    size_t earlier_problem = builder->problem.size;
    FOR_FORMS (form, clp_device_compiled_forms(&builder->load.devices[0])) {
        request.forms = CLP_FORM_BIT(form);
        if (is_cached(builder, request)) {
            builder->form = form;
            break;
        }
    }
    clp_buf_truncate(&builder->problem, earlier_problem);
}

/* One form may hold what another cannot, or what the driver cannot build from another. If none
 * serves, the best form's failure is the one to report. */
static bool serve(layer_builder *builder, clp_compile_request request)
{
    size_t log_size = builder->program->build.log.size;
    if (builder->program->build.has_il && builder->named_form == CLP_NO_FORM)
        prefer_cached_form(builder, request);
    if (serve_in_form(builder, request))
        return true;
    if (builder->named_form != CLP_NO_FORM)
        return false;
    clp_buf first_problem = builder->problem, first_cause = builder->cause;
    builder->problem = (clp_buf){0};
    builder->cause = (clp_buf){0};
    bool is_served = serve_in_other_form(builder, request, log_size);
    clp_buf_free(&builder->problem);
    clp_buf_free(&builder->cause);
    builder->problem = first_problem;
    builder->cause = first_cause;
    return is_served;
}

/* A request for the program's SPIR-V, or else for its source. It borrows `input`. */
static clp_compile_request request_for_program(const layer_builder *builder, clp_span *input)
{
    if (builder->program->il.size) {
        *input = clp_buf_span(&builder->module);
        return (clp_compile_request){.module = input};
    }
    *input = layer_text(builder->program);
    return (clp_compile_request){.source = input};
}

bool layer_serve_compiled(layer_builder *builder)
{
    clp_span input;
    clp_buf_truncate(&builder->problem, 0);
    return serve(builder, request_for_program(builder, &input));
}

bool layer_compile_bitcode(layer_builder *builder, clp_buf *bitcode)
{
    clp_buf_truncate(&builder->problem, 0);
    if (builder->lacks_headers)
        return clp_fail(&builder->problem, "%s", clp_buf_str(&builder->unknown_inputs));
    clp_span input;
    clp_compile_request request = request_for_program(builder, &input);
    request.goal = CLP_MAKE_OBJECT;
    request.forms = CLP_FORM_BIT(CLP_SPIR);
    return compile_cached(builder, request, bitcode);
}

/* The compiler reads its inputs from files. */
static bool write_objects(layer_builder *builder, clp_list *paths)
{
    const clp_bundle *objects = &builder->program->build.objects;
    clp_buf name = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < objects->count; i++) {
        clp_buf_truncate(&name, 0);
        clp_buf_printf(&name, "%zu.bc", i);
        ok = layer_scratch_add(&builder->scratch, clp_buf_str(&name), objects->images[i].data,
                               &builder->problem);
        clp_list_addf(paths, "%s/%s", clp_buf_str(&builder->scratch), clp_buf_str(&name));
    }
    clp_buf_free(&name);
    return ok;
}

bool layer_check_objects(layer_builder *builder)
{
    const layer_build *build = &builder->program->build;
    if (build->objects.count)
        return true;
    if (build->has_binary_input)
        return clp_fail(&builder->problem, "an input of the link is the driver's own binary%s",
                        build->has_il ? ", which cannot be linked with SPIR-V" : "");
    return clp_fail(&builder->problem, "clpipe did not compile every input of the link%s%s",
                    build->why_no_bitcode.size ? ":\n" : "", clp_buf_str(&build->why_no_bitcode));
}

bool layer_serve_linked(layer_builder *builder)
{
    clp_buf_truncate(&builder->problem, 0);
    if (!layer_check_objects(builder))
        return false;
    clp_list paths = {0};
    bool is_served = false;
    if (write_objects(builder, &paths))
        is_served = serve(builder, (clp_compile_request){.inputs = &paths});
    clp_list_free(&paths);
    return is_served;
}

bool layer_has_linked_before(layer_builder *builder)
{
    return is_cached(builder, (clp_compile_request){0});
}
