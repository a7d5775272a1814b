/* Settles which bytes stand for the program, tries the cache with them, and else builds. */
#include "base/text.h"
#include "cache/key.h"
#include "cache/lookup.h"
#include "cache/probe.h"
#include "os/os.h"
#include "source/build_options.h"
#include "source/flatten.h"

#include <string.h>

/* Bare source gets its headers here, so the driver compiles exactly what the key covers. Where that
 * cannot be done with certainty, the driver looks for them itself, and `unknown_inputs` says so. */
static bool prepare_source(clp_load *load, clp_buf *unknown_inputs, bool *has_include)
{
    const char *path = load->request.path, *options = load->request.build_options;
    clp_buf clean = {0};
    clp_flattening how = {.options = &load->options};
    if (!clp_clean_text(load->input, &clean))
        return clp_load_fail(load, CL_INVALID_BINARY,
                             "it is not source text, SPIR, SPIR-V, a bundle or a known binary");
    clp_buf_puts(&load->source_options, options ? options : "");
    if (clp_flatten(&how, path, clp_buf_span(&clean), &load->source, unknown_inputs) &&
        (!how.is_open ||
         clp_fail(unknown_inputs, "it is not certain which file an #include means"))) {
        clp_key_covers_source(clp_buf_span(&load->source), &load->options, unknown_inputs);
        *has_include = how.has_include;
        load->source.failed |= clean.failed;
        clp_buf_free(&clean);
    } else {
        clp_list folder = {0};
        if (path)
            clp_list_addf(&folder, "-I%.*s", (int)clp_path_folder(path).size,
                          clp_path_folder(path).data);
        clp_options_format(&folder, &load->source_options);
        clp_list_free(&folder);
        clp_buf_free(&load->source);
        load->source = clean;
    }
    load->input = clp_buf_span(&load->source);
    return !(load->source.failed || load->source_options.failed || unknown_inputs->failed) ||
           clp_load_fail(load, CL_OUT_OF_HOST_MEMORY, "out of memory");
}

/* A bundle's source may keep an #include that was skipped when it was made. */
static bool is_self_contained(const clp_load *load, clp_span source, clp_lookup *lookup)
{
    clp_list files = {0};
    clp_buf flat = {0}, reason = {0};
    clp_flattening how = {.options = &load->options, .files = &files};
    bool has_units = memchr(source.data, '\0', source.size) != NULL; /* a probe stands for one */
    bool ok = clp_flatten(&how, NULL, source, &flat, &reason) &&
              clp_key_covers_source(source, &load->options, &reason);
    if (ok && (how.is_open || files.count || (how.has_include && has_units)))
        ok = clp_fail(&reason, "it may read headers outside the bundle");
    if (!ok)
        clp_buf_puts(&lookup->why_unsaved, clp_buf_str(&reason));
    else if (how.has_include)
        clp_probe_write(source, &lookup->probe);
    clp_list_free(&files);
    clp_buf_free(&flat);
    clp_buf_free(&reason);
    return ok;
}

cl_program clp_load_program(clp_load *load, clp_lookup *lookup)
{
    const clp_bundle *bundle = &load->bundle;
    bool has_include = false;
    clp_buf unknown_inputs = {0};
    bool is_ready = !bundle->is_bare || bundle->images[0].form != CLP_SOURCE ||
                    prepare_source(load, &unknown_inputs, &has_include);
    clp_lookup_open(lookup, load, load->input,
                    is_ready ? clp_buf_str(&unknown_inputs) : "the source cannot be read");
    clp_buf_free(&unknown_inputs);
    cl_program program = is_ready ? clp_lookup_find(lookup, load) : NULL;
    double start = clp_os_seconds();
    if (!program && is_ready && (program = clp_load_bundle(load))) {
        clp_lookup_built(lookup, load, clp_buf_str(&load->built_options), clp_os_seconds() - start);
        if (lookup->is_usable && has_include)
            clp_probe_write(load->input, &lookup->probe);
        if (lookup->is_usable && load->form == CLP_SOURCE && !bundle->is_bare)
            lookup->is_usable = is_self_contained(load, bundle->images[load->image].data, lookup);
    }
    if (program)
        clp_load_note(load, "%s: %s", CLP_FORMS[load->form]->title,
                      lookup->is_hit ? "from the cache" : "built");
    return program;
}
