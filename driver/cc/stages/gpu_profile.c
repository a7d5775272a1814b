#include "cc/stages/gpu_profile.h"

#include "cc/stages/profile.h"
#include "format/macros.h"
#include "source/headers.h"
#include "source/macro_names.h"
#include "source/predefines.h"

const clp_predefines *gpu_profile_vendor(const unit *u)
{
    /* A library of builtins is no program for the driver, and says itself what it needs. */
    if (u->options->code.target.profile_words || u->plan->goal == GOAL_LIBRARY)
        return NULL;
    return clp_predefines_of(u->request.target->forms);
}

bool assumes_language(const unit *u)
{
    bool is_named = clp_list_value(&u->options->code.source.build, "-cl-std=") != NULL;
    return !is_named && !u->input_names_language && !profile_is_cpp(unit_standard(u));
}

/* Whether the source or one of its headers has any of the names. */
static bool mentions_any(const unit *u, const char *path, clp_span source, const clp_list *names)
{
    clp_headers headers = {.options = &u->options->code.source.build};
    clp_buf ignored = {0}; /* Clang says what is wrong with a header */
    clp_headers_find(&headers, clp_equal(path, "-") ? NULL : path, source, &ignored);
    bool is_mentioned = false;
    for (size_t i = 0; !is_mentioned && i < names->count; i++)
        is_mentioned = clp_headers_mention(&headers, names->items[i]);
    clp_headers_free(&headers);
    clp_buf_free(&ignored);
    return is_mentioned;
}

/* Whether the program names a macro that would show it OpenCL C 3.0. */
static bool can_tell_language(unit *u, const clp_predefines *vendor)
{
    const job *j = u->request.job;
    clp_list names = {0};
    clp_list_add(&names, CLP_LANGUAGE_MACRO);
    clp_list_split(&names, vendor->in_3_0, " ");
    bool can_tell = false;
    for (size_t i = 0; !can_tell && i < j->input_count; i++) {
        clp_span text;
        exit_status status = files_read_input(&u->files, j->inputs[i], &text);
        if (!status && files_is_source(u->options->language, j->inputs[i], text))
            can_tell = mentions_any(u, j->inputs[i], text, &names);
    }
    clp_list_free(&names);
    return can_tell;
}

/* A program that cannot tell keeps to OpenCL C 1.2, so that its code also serves the loads that
 * name that language. */
const char *gpu_profile_language(unit *u)
{
    const clp_predefines *vendor = gpu_profile_vendor(u);
    return vendor && vendor->defaults_to_3_0 && can_tell_language(u, vendor) ? "CL3.0" : NULL;
}

/* The names that are no extension's come from Clang, or from the target's arguments for it. Before
 * OpenCL C 3.0, a feature is only a macro. */
static void add_predefined(const char *text, unsigned version, clp_list *words)
{
    clp_list names = {0};
    clp_list_split(&names, text, " ");
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (version < 300 && clp_starts_with(name, "__opencl_c_"))
            clp_list_addf(words, "macro=%s", name);
        else if (clp_is_extension_name(clp_span_of(name)))
            clp_list_add(words, name);
    }
    clp_list_free(&names);
}

clp_list gpu_profile_words(const unit *u, const clp_list *of_inputs)
{
    const code_options *o = &u->options->code;
    const clp_predefines *vendor = gpu_profile_vendor(u);
    if (!vendor)
        return profile_words(o, unit_standard(u), NULL, of_inputs);
    unsigned version = profile_version(unit_standard(u));
    clp_list of_gpu = {0};
    add_predefined(vendor->always, version, &of_gpu);
    add_predefined(clp_predefines_in(vendor, version), version, &of_gpu);
    u->request.target->add_profile(&u->code.options, version, &of_gpu);
    if (clp_has_word(vendor->follow_language, "__OPENCL_VERSION__") && !assumes_language(u))
        clp_list_addf(&of_gpu, "opencl=%u", version); /* the last such word counts */
    clp_list words = profile_words(o, unit_standard(u), &of_gpu, of_inputs);
    clp_list_free(&of_gpu);
    return words;
}
