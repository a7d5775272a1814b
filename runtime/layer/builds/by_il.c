#include "layer/builds/by_il.h"

#include "format/spirv_constants.h"
#include "layer/builds/by_clpipe.h"
#include "layer/builds/link_objects.h"
#include "layer/builds/outcomes.h"
#include "layer/common/settings.h"
#include "layer/common/warning.h"
#include "layer/programs/il_parts.h"
#include "source/build_options.h"

/* What one of the three calls returns after a failure. */
typedef struct {
    cl_int for_program, for_options;
} call_errors;

/* OpenCL has a program from IL ignore the options that act on source. An unknown one stays, to be
 * refused. */
static void drop_options_for_source(clp_list *options)
{
    for (size_t left = options->count; left > 0; left--) {
        const char *option = options->items[left - 1];
        const clp_build_option *row = clp_option_find(option);
        if (!clp_option_suits_any_image(option) && !row->passed_with && row->use != CLP_IS_REFUSED)
            clp_list_remove(options, left - 1);
    }
}

static bool open_builder(layer_builder *builder, layer_program *program, const char *options)
{
    program->build.has_il = true;
    if (!layer_builder_open(builder, program, options, NULL))
        return false;
    drop_options_for_source(&builder->load.options);
    if (program->il.size)
        clp_spirv_fix_constants(clp_buf_span(&program->il), &program->constants,
                                CLP_OTHERS_TAKE_DEFAULTS, &builder->module);
    return layer_builder_is_whole(builder);
}

static cl_int close_builder(layer_builder *builder, bool is_served, call_errors errors)
{
    const layer_build *build = &builder->program->build;
    cl_int error = CL_SUCCESS;
    if (!is_served) {
        bool blames_options = builder->error == CL_INVALID_BUILD_OPTIONS;
        error = layer_refuse(builder, blames_options ? errors.for_options : errors.for_program);
    } else if (layer_settings_get()->capture && !build->part_type) {
        layer_warn("a program cannot be captured: it has SPIR-V in it");
    }
    return layer_builder_close(builder, error);
}

cl_int layer_build_il(layer_program *program, const char *options)
{
    layer_build *build = &program->build;
    layer_builder builder;
    bool is_served = open_builder(&builder, program, options);
    if (is_served && program->saved_part.size) {
        is_served = layer_read_il_part(clp_buf_span(&program->saved_part), build) == CL_SUCCESS;
        build->part_type = 0;
        if (is_served)
            is_served = layer_serve_linked(&builder);
    } else if (is_served) {
        is_served = layer_serve_compiled(&builder);
    }
    return close_builder(&builder, is_served,
                         (call_errors){CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS});
}

static bool compile_module(layer_builder *builder)
{
    clp_span module = clp_buf_span(&builder->module);
    clp_compile_request request = {
        .goal = CLP_MAKE_OBJECT, .module = &module, .forms = CLP_FORM_BIT(CLP_SPIR)};
    layer_object *object = layer_objects_add(&builder->program->build.objects);
    return object && layer_compile_cached(builder, request, layer_run_compiler, &object->portable);
}

cl_int layer_compile_il(layer_program *program, const char *options)
{
    layer_builder builder;
    bool is_served = open_builder(&builder, program, options);
    if (is_served)
        is_served = compile_module(&builder);
    program->build.is_part = is_served;
    return close_builder(&builder, is_served,
                         (call_errors){CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS});
}

/* A library only keeps its objects, whose portable bitcode is its binary. Options for them would
 * come too late, since they are compiled. */
static bool make_library(layer_builder *builder)
{
    clp_list *options = &builder->load.options;
    for (size_t left = options->count; left > 0; left--)
        if (clp_has_word("-create-library -enable-link-options", options->items[left - 1]))
            clp_list_remove(options, left - 1);
    if (!layer_check_options(builder) || !layer_check_objects(builder))
        return false;
    return layer_make_objects_portable(builder);
}

cl_int layer_link_il(layer_program *link, const layer_link_call *call)
{
    layer_build *build = &link->build;
    layer_builder builder;
    bool is_served = open_builder(&builder, link, call->options);
    if (is_served)
        layer_gather_inputs(call, build);
    if (is_served && clp_list_has(&builder.load.options, "-create-library")) {
        build->part_type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
        is_served = make_library(&builder);
        build->is_part = is_served;
    } else if (is_served) {
        is_served = layer_serve_linked(&builder);
    }
    if (!build->is_part) /* no later link will need its bitcode */
        layer_objects_free(&build->objects);
    return close_builder(&builder, is_served,
                         (call_errors){CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS});
}
