/* Settles which bytes stand for the program, tries the cache with them, and else builds. */
#include "cache/key.h"
#include "load/fit.h"
#include "load/lookup.h"
#include "os/os.h"
#include "os/paths.h"
#include "source/build_options.h"
#include "source/flatten.h"
#include "source/text.h"

#include <string.h>

/* Sets the key of bare source, from the text and the options that the driver will get. */
static void find_source_key(clp_load *load, clp_buf *unknown_inputs)
{
    clp_list options = {0};
    clp_buf_truncate(unknown_inputs, 0);
    if (clp_options_parse(clp_buf_str(&load->source_options), &options, unknown_inputs))
        clp_key_of_source(clp_buf_span(&load->source), &options, load->devices[0].driver,
                          &load->source_key, unknown_inputs);
    clp_list_free(&options);
}

/* A driver knows no path for the source, and may not look in the current folder. False for a folder
 * that some drivers cannot take in an option. */
static bool add_folders(clp_load *load)
{
    clp_list folders = {0};
    clp_span folder = clp_path_folder(load->request.path ? load->request.path : "");
    clp_buf own = {0};
    clp_buf_printf(&own, "-I%.*s", (int)folder.size, folder.data);
    if (!clp_span_is(folder, "."))
        clp_options_add(&folders, clp_buf_str(&own));
    folders.failed |= own.failed;
    clp_buf_free(&own);
    clp_list_add(&folders, "-I.");
    clp_options_format(&folders, &load->source_options);
    bool is_plain =
        !folders.failed && clp_os_drivers_read_paths() && !strpbrk(folders.items[0], " \t\n\"'\\");
    clp_list_free(&folders);
    return is_plain;
}

/* Replaces the source by one that needs no file, if that means the same. */
static bool put_headers_in_place(clp_load *load, clp_span text)
{
    clp_list options = {0};
    clp_buf flat = {0}, reason = {0};
    clp_flattening how = {.options = &options};
    bool ok = clp_key_all_options(&load->options, load->devices[0].driver, &options, &reason) &&
              clp_flatten(&how, load->request.path, text, &flat, &reason) && !how.is_open;
    clp_buf_free(ok ? &load->source : &flat);
    if (ok)
        load->source = flat;
    clp_list_free(&options);
    clp_buf_free(&reason);
    return ok;
}

/* The driver gets the application's own text, and reads the headers itself, unless it would not
 * find or read them as clpipe's compiler does. */
static bool prepare_source(clp_load *load, clp_buf *unknown_inputs)
{
    const char *path = load->request.path, *options = load->request.build_options;
    if (path) {
        clp_buf_puts(&load->source, "#line 1 ");
        clp_quote_c(path, &load->source);
        clp_buf_putc(&load->source, '\n');
    }
    size_t start = load->source.size;
    if (!clp_clean_text(load->input, &load->source))
        return clp_load_fail(load, CL_INVALID_BINARY,
                             "it is not source text, SPIR, SPIR-V, a bundle or a known binary; "
                             "text in UTF-16 or UTF-32 needs a byte order mark");
    if (!clp_os_drivers_read_paths() && clp_list_value(&load->options, "-I"))
        clp_options_format(&load->options, &load->source_options); /* with plain slashes */
    else
        clp_buf_puts(&load->source_options, options ? options : "");
    size_t own_options = load->source_options.size;
    const char *text = load->source.failed ? "" : clp_buf_str(&load->source) + start;
    bool is_plain = add_folders(load);
    find_source_key(load, unknown_inputs);
    const clp_source_key *key = &load->source_key;
    if (!key->has_headers && !unknown_inputs->size) {
        clp_buf_truncate(&load->source_options, own_options);
    } else if ((key->needs_our_search || !is_plain) &&
               put_headers_in_place(load, clp_span_of(text))) {
        clp_buf_truncate(&load->source_options, own_options);
        find_source_key(load, unknown_inputs);
    }
    load->input = clp_buf_span(&load->source);
    return !(load->source.failed || load->source_options.failed || unknown_inputs->failed) ||
           clp_load_fail(load, CL_OUT_OF_HOST_MEMORY, "out of memory");
}

/* A bundle's source may keep an #include that was skipped when it was made. */
static bool is_self_contained(clp_span source, const clp_list *options, clp_lookup *lookup,
                              clp_source_key *key)
{
    bool is_last = false, ok = true;
    for (const char *at = source.data, *end = at + source.size; ok && !is_last;) {
        clp_span unit = {at, strnlen(at, (size_t)(end - at))};
        is_last = at + unit.size == end;
        at += unit.size + !is_last;
        ok = clp_key_of_source(unit, options, lookup->driver, key, &lookup->why_unsaved);
        /* A probe stands for one unit. */
        if (ok && (key->has_headers || (key->needs_probe && unit.size < source.size)))
            ok = clp_fail(&lookup->why_unsaved, "it may read headers outside the bundle");
    }
    return ok;
}

void clp_load_check(const clp_load *load, clp_lookup *lookup)
{
    if (!lookup->is_usable || load->form != CLP_SOURCE)
        return;
    bool is_bare = load->bundle.is_bare;
    clp_span source = is_bare ? load->input : load->bundle.images[load->image].data;
    clp_source_key key = load->source_key;
    clp_list options = {0};
    lookup->is_usable =
        clp_options_parse(clp_buf_str(&load->built_options), &options, &lookup->why_unsaved) &&
        (is_bare || is_self_contained(source, &options, lookup, &key));
    clp_buf_truncate(&lookup->probe, 0);
    clp_lookup_check_source(lookup, source, &options, &key);
    clp_list_free(&options);
}

cl_program clp_load_program(clp_load *load, clp_lookup *lookup)
{
    bool is_source = load->bundle.is_bare && load->bundle.images[0].form == CLP_SOURCE;
    clp_buf unknown_inputs = {0};
    bool is_ready = !is_source || prepare_source(load, &unknown_inputs);
    clp_lookup_open(lookup, load,
                    is_source ? clp_span_of(load->source_key.digest.hex) : load->input,
                    is_ready ? clp_buf_str(&unknown_inputs) : "the source cannot be read");
    clp_buf_free(&unknown_inputs);
    cl_program program = is_ready ? clp_lookup_find(lookup, load) : NULL;
    double start = clp_os_seconds();
    if (!program)
        clp_fit_prepare(load);
    if (!program && is_ready && (program = clp_load_bundle(load))) {
        clp_lookup_built(lookup, load, clp_buf_str(&load->built_options), clp_os_seconds() - start);
        clp_load_check(load, lookup);
    }
    if (program)
        clp_load_note(load, "%s: %s", CLP_FORMS[load->form]->title,
                      lookup->is_hit ? "from the cache" : "built");
    return program;
}
