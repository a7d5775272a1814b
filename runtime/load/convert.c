/* Loads bare SPIR-V on a device that takes none, by having the installed compiler convert it.
 *
 * The compiler's bundle takes the place of the load's input, and is loaded as any other. So the
 * driver's binary is cached under the bundle's bytes, and a new compiler never meets an old one's
 * binary. If the best form cannot hold the program or does not load, the next is tried. */
#include "format/spirv_constants.h"
#include "load/compiles.h"
#include "load/fit.h"
#include "load/lookup.h"
#include "load/variants.h"
#include "os/os.h"
#include "source/build_options.h"

#include <string.h>

typedef struct {
    clp_load *load;
    clp_store store;
    clp_span module; /* with the values of its constants */
    unsigned failed_allocations;
    bool has_compiler;
} conversion;

/* False once memory has run out. Nothing may then be stored, and the load will fail. */
static bool is_whole(const conversion *c)
{
    return c->failed_allocations == clp_failed_allocations();
}

static bool needs_converting(const clp_load *load)
{
    if (!load->bundle.is_bare || load->bundle.images[0].form != CLP_SPIRV)
        return false;
    for (size_t i = 0; i < load->device_count; i++)
        if (!clp_device_takes(&load->devices[i], CLP_SPIRV))
            return clp_device_compiled_forms(&load->devices[0]) != 0;
    return false;
}

/* Holds the options to the module as on any other device, and keeps those that still apply. */
static bool settle_options(clp_load *load)
{
    clp_buf reason = {0};
    clp_variants_survey(load);
    bool fits = clp_fit_of(load, &load->bundle.images[0], &reason).is_usable;
    if (!fits) {
        load->error = CL_INVALID_BUILD_OPTIONS;
        clp_load_note(load, "SPIR-V: %s", clp_buf_str(&reason));
    }
    clp_buf_free(&reason);
    for (size_t left = load->options.count; left > 0; left--)
        if (!clp_option_suits_any_image(load->options.items[left - 1]))
            clp_list_remove(&load->options, left - 1);
    return fits;
}

static bool add_value(clp_load *load, const clpipe_spec_constant *constant, clp_buf *values)
{
    clp_value_result result =
        clp_spirv_set_value(load->input, constant->id, constant->size, constant->value, values);
    if (result == CLP_VALUE_NO_SUCH_ID) {
        load->error = CL_INVALID_SPEC_ID;
        clp_load_note(load, "SPIR-V: it has no specialisation constant %u", constant->id);
    } else if (result == CLP_VALUE_WRONG_SIZE) {
        load->error = CL_INVALID_VALUE;
        clp_load_note(load, "SPIR-V: the value for specialisation constant %u is not of its size",
                      constant->id);
    }
    return result == CLP_VALUE_SET;
}

/* Moves the constants out of the request, and into `module`. */
static bool settle_constants(clp_load *load, clp_buf *module)
{
    clp_buf values = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < load->request.spec_constant_count; i++)
        ok = add_value(load, &load->request.spec_constants[i], &values);
    load->request.spec_constant_count = 0;
    clp_spirv_fix_constants(load->input, &values, CLP_OTHERS_TAKE_DEFAULTS, module);
    clp_buf_free(&values);
    if (module->failed)
        return clp_load_fail(load, CL_OUT_OF_HOST_MEMORY, "out of memory");
    return ok;
}

static clp_compile_request request_for(const conversion *c, clp_form form)
{
    static const clp_list NO_FLAGS;
    return (clp_compile_request){.module = &c->module,
                                 .device = &c->load->devices[0],
                                 .forms = CLP_FORM_BIT(form),
                                 .build_options = &c->load->options,
                                 .flags = &NO_FLAGS,
                                 .looks_on_path = true};
}

/* False if the output must not be cached. */
static bool make_key(const conversion *c, clp_form form, clp_digest *key)
{
    if (!c->store.is_on || c->load->request.cache == CLPIPE_CACHE_OFF)
        return false;
    clp_compile_request request = request_for(c, form);
    clp_buf text = {0};
    bool has_key = clp_compiles_describe(&request, &(clp_list){0}, &text);
    *key = clp_digest_of(clp_buf_span(&text));
    clp_buf_free(&text);
    return has_key;
}

static void note_failure(conversion *c, clp_form form, const clp_compile_result *result)
{
    c->has_compiler = result->status != CLP_COMPILE_NO_COMPILER;
    if (!c->has_compiler) {
        c->load->error = CL_INVALID_BINARY;
        clp_load_note(c->load,
                      "SPIR-V: the device does not load SPIR-V, and there is no compiler to "
                      "convert it; install clpipe's, or load a bundle");
        return;
    }
    c->load->error = CL_BUILD_PROGRAM_FAILURE;
    if (result->status == CLP_COMPILE_BAD_FLAGS)
        c->load->error = CL_INVALID_BUILD_OPTIONS;
    const char *log = clp_buf_str(&result->log);
    size_t length = strlen(log);
    if (length && log[length - 1] == '\n')
        length--;
    clp_load_note(c->load, "SPIR-V: it cannot be converted to %s:\n%.*s", CLP_FORMS[form]->title,
                  (int)length, log);
}

/* Sets the empty `bundle` from the cache, or else by running the compiler. */
static bool convert(conversion *c, clp_form form, clp_buf *bundle)
{
    clp_digest key;
    clp_buf ignored = {0};
    bool has_key = make_key(c, form, &key);
    bool is_hit = has_key && clp_compiles_find(&c->store, &key, bundle, &ignored);
    clp_buf_free(&ignored);
    if (!is_whole(c))
        return false;
    if (is_hit)
        return true;

    double start = clp_os_seconds();
    clp_compile_request request = request_for(c, form);
    clp_compile_result result = clp_compile(&request);
    bool ok = result.status == CLP_COMPILE_DONE;
    if (!ok)
        note_failure(c, form, &result);
    else if (has_key && is_whole(c))
        clp_compiles_save(
            &c->store, &key, request.device,
            (clp_compiled){clp_buf_span(&result.bytes), "", clp_os_seconds() - start});
    *bundle = result.bytes;
    result.bytes = (clp_buf){0};
    clp_compile_result_free(&result);
    return ok;
}

static cl_program load_in_form(conversion *c, clp_form form, clp_lookup *lookup)
{
    clp_load *load = c->load;
    clp_buf bundle = {0};
    if (!convert(c, form, &bundle)) {
        clp_buf_free(&bundle);
        return NULL;
    }
    clp_load_note(load, "SPIR-V: converted to %s", CLP_FORMS[form]->title);
    clp_lookup_free(lookup);
    if (!clp_load_replace_input(load, bundle))
        return NULL;
    load->has_chosen_bundle = true;
    return clp_load_input(load, lookup);
}

/* The best form that an earlier load was converted to, or else the best of all. A form that was
 * refused leaves no entry, and would start the compiler at every load. */
static clp_form first_form(const conversion *c, clp_form_set forms)
{
    FOR_FORMS (form, forms) {
        clp_digest key;
        if (make_key(c, form, &key) && clp_compiles_find(&c->store, &key, NULL, NULL))
            return form;
    }
    return clp_form_after(forms, 0);
}

static cl_program load_in_any_form(conversion *c, clp_lookup *lookup)
{
    clp_form_set forms = clp_device_compiled_forms(&c->load->devices[0]);
    clp_form first = first_form(c, forms);
    cl_program program = load_in_form(c, first, lookup);
    FOR_FORMS (form, forms & ~CLP_FORM_BIT(first))
        if (!program && c->has_compiler && is_whole(c))
            program = load_in_form(c, form, lookup);
    return program;
}

static cl_program load_converted(clp_load *load, clp_lookup *lookup)
{
    conversion c = {
        .load = load, .failed_allocations = clp_failed_allocations(), .has_compiler = true};
    clp_buf module = {0};
    cl_program program = NULL;
    /* This lookup only serves the line of CLPIPE_LOG, if no form gets as far as its own. */
    clp_lookup_open(lookup, load, load->input, "it is not converted");
    if (settle_options(load) && settle_constants(load, &module)) {
        c.module = clp_buf_span(&module);
        clp_store_open(load->request.cache_folder, &c.store);
        program = load_in_any_form(&c, lookup);
        clp_store_close(&c.store);
    }
    clp_buf_free(&module);
    return program;
}

cl_program clp_load_program(clp_load *load, clp_lookup *lookup)
{
    if (needs_converting(load))
        return load_converted(load, lookup);
    return clp_load_input(load, lookup);
}
