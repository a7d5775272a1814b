#include "layer/builds/link_objects.h"

#include "layer/builds/scratch.h"
#include "source/build_options.h"

static const char *arch_of(const layer_builder *builder)
{
    return clp_buf_str(&builder->load.devices[0].arch);
}

/* `options` may be NULL, for the builder's. */
static bool compile_source(layer_builder *builder, clp_span source, const clp_list *options,
                           clp_form form, clp_buf *bitcode)
{
    clp_compile_request request = {.goal = CLP_MAKE_RAW_OBJECT,
                                   .source = &source,
                                   .forms = CLP_FORM_BIT(form),
                                   .build_options = options};
    return layer_compile_cached(builder, request, layer_run_compiler, bitcode);
}

static bool compile_text(layer_builder *builder, const layer_object *object, clp_form form,
                         clp_buf *bitcode)
{
    clp_list options = {0};
    bool ok = clp_options_parse(clp_buf_str(&object->options), &options, &builder->problem);
    if (ok)
        ok = compile_source(builder, clp_buf_span(&object->text), &options, form, bitcode);
    clp_list_free(&options);
    return ok;
}

bool layer_compile_object(layer_builder *builder, layer_object *object)
{
    clp_buf_truncate(&builder->problem, 0);
    if (builder->lacks_headers)
        return clp_fail(&builder->problem, "%s", clp_buf_str(&builder->unknown_inputs));
    clp_span source = layer_text(builder->program);
    if (!CLP_FORMS[builder->form]->is_device_code)
        return compile_source(builder, source, NULL, CLP_SPIR, &object->portable);

    if (!compile_source(builder, source, NULL, builder->form, &object->for_gpu))
        return false;
    clp_buf_puts(&object->arch, arch_of(builder));
    if (!object->text.size) {
        /* A failure here matters only to a link that needs this bitcode, which then says so. */
        clp_buf *log = &builder->program->build.log;
        size_t log_size = log->size;
        compile_source(builder, source, NULL, CLP_SPIR, &object->portable);
        clp_buf_truncate(log, log_size);
    }
    return true;
}

static bool compile_portable(layer_builder *builder, const layer_object *object, clp_buf *bitcode)
{
    if (object->text.size)
        return compile_text(builder, object, CLP_SPIR, bitcode);
    return clp_fail(&builder->problem, "an object of the link compiles only for %s",
                    clp_buf_str(&object->arch));
}

bool layer_make_objects_portable(layer_builder *builder)
{
    layer_objects *objects = &builder->program->build.objects;
    for (size_t i = 0; i < objects->count; i++) {
        layer_object *object = &objects->items[i];
        if (!object->portable.size && !compile_portable(builder, object, &object->portable))
            return false;
    }
    return true;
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

/* The compiler reads its inputs from files. This writes one, and adds its path to `paths`. */
static bool add_file(layer_builder *builder, const char *stem, const clp_buf *bitcode,
                     clp_list *paths)
{
    clp_buf name = {0};
    clp_buf_printf(&name, "%s%zu.bc", stem, paths->count);
    bool ok = layer_scratch_add(&builder->scratch, clp_buf_str(&name), clp_buf_span(bitcode),
                                &builder->problem);
    clp_list_addf(paths, "%s/%s", clp_buf_str(&builder->scratch), clp_buf_str(&name));
    clp_buf_free(&name);
    return ok && !paths->failed;
}

static bool retarget(layer_builder *builder, const clp_buf *portable, clp_buf *bitcode)
{
    static const clp_list NO_OPTIONS; /* the link's options are for the whole program */
    clp_list path = {0};
    clp_compile_request request = {
        .goal = CLP_MAKE_RAW_OBJECT, .inputs = &path, .build_options = &NO_OPTIONS};
    bool ok = add_file(builder, "portable", portable, &path);
    if (ok)
        ok = layer_run_compiler(builder, request, bitcode);
    clp_list_free(&path);
    return ok;
}

static bool is_for_device(const layer_builder *builder, const layer_object *object)
{
    return object->for_gpu.size && clp_equal(clp_buf_str(&object->arch), arch_of(builder));
}

/* Fills the empty `bitcode` with what the object is to be linked from. */
typedef bool bitcode_maker(layer_builder *builder, const layer_object *object, clp_buf *bitcode);

static bool make_for_gpu(layer_builder *builder, const layer_object *object, clp_buf *bitcode)
{
    if (is_for_device(builder, object)) {
        clp_buf_add(bitcode, object->for_gpu.data, object->for_gpu.size);
        return true;
    }
    if (object->text.size)
        return compile_text(builder, object, builder->form, bitcode);
    return object->portable.size && retarget(builder, &object->portable, bitcode);
}

static bool make_portable(layer_builder *builder, const layer_object *object, clp_buf *bitcode)
{
    if (!object->portable.size)
        return compile_portable(builder, object, bitcode);
    clp_buf_add(bitcode, object->portable.data, object->portable.size);
    return true;
}

static bool link_with(layer_builder *builder, clp_compile_request request, bitcode_maker *make,
                      clp_buf *output)
{
    const layer_objects *objects = &builder->program->build.objects;
    clp_list paths = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < objects->count; i++) {
        clp_buf bitcode = {0};
        ok = make(builder, &objects->items[i], &bitcode);
        if (ok)
            ok = add_file(builder, "object", &bitcode, &paths);
        clp_buf_free(&bitcode);
    }
    request.inputs = &paths;
    if (ok)
        ok = layer_run_compiler(builder, request, output);
    clp_list_free(&paths);
    return ok;
}

/* How many of the objects can be had from Clang for the device's own target. */
static size_t count_sources(const layer_builder *builder)
{
    const layer_objects *objects = &builder->program->build.objects;
    size_t count = 0;
    for (size_t i = 0; i < objects->count; i++)
        if (objects->items[i].text.size || is_for_device(builder, &objects->items[i]))
            count++;
    return count;
}

bool layer_link_objects(layer_builder *builder, clp_compile_request request, clp_buf *output)
{
    size_t sources = count_sources(builder);
    if (sources && CLP_FORMS[builder->form]->is_device_code) {
        if (link_with(builder, request, make_for_gpu, output))
            return true;
        if (sources == builder->program->build.objects.count)
            return false;
        clp_buf_free(output);
    }
    return link_with(builder, request, make_portable, output);
}
