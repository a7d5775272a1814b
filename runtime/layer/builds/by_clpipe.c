#include "layer/builds/by_clpipe.h"

#include "layer/builds/link_objects.h"
#include "layer/builds/outcomes.h"

static bool compile_and_serve(layer_builder *builder, clp_compile_request request)
{
    builder->was_coarsened = false;
    clp_buf bundle = {0};
    bool is_served = false;
    layer_compile_step *step =
        request.source || request.module ? layer_run_compiler : layer_link_objects;
    if (layer_compile_cached(builder, request, step, &bundle))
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
        if (layer_is_compile_cached(builder, request)) {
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

bool layer_serve_linked(layer_builder *builder)
{
    clp_buf_truncate(&builder->problem, 0);
    return layer_check_objects(builder) && serve(builder, (clp_compile_request){0});
}

bool layer_has_linked_before(layer_builder *builder)
{
    return layer_is_compile_cached(builder, (clp_compile_request){0});
}
