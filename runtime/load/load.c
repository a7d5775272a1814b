/* Settles which bytes stand for the program, tries the cache with them, and else builds.
 *
 * A bundle or a compiled file stands for itself. Bare source does not, since it may include
 * headers, so most of this file prepares its text, its options and a key that covers those
 * headers. */
#include "cache/key.h"
#include "load/language.h"
#include "load/lookup.h"
#include "load/variants.h"
#include "os/os.h"
#include "os/paths.h"
#include "source/build_options.h"
#include "source/flatten.h"
#include "source/text.h"
#include "source/units.h"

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

/* Adds -I for the file's own folder and for the current one, since a driver knows no path for the
 * source and may not look in the current folder. False when some drivers could not take the folder
 * in an option. */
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

/* Replaces load->source by a text that needs no file, if that means the same. */
static bool put_headers_in_place(clp_load *load, clp_span text)
{
    clp_list options = {0};
    clp_buf flat = {0}, ignored = {0};
    clp_flattening how = {.options = &options};
    bool ok = clp_key_all_options(&load->options, load->devices[0].driver, &options, &ignored);
    if (ok)
        ok = clp_flatten(&how, load->request.path, text, &flat, &ignored) && !how.is_open;
    if (ok) {
        clp_buf_free(&load->source);
        load->source = flat;
    } else {
        clp_buf_free(&flat);
    }
    clp_list_free(&options);
    clp_buf_free(&ignored);
    return ok;
}

/* The driver gets the caller's own spelling, unless it could misread the paths in that. */
static void write_callers_options(clp_load *load)
{
    const char *spelled = load->request.build_options;
    if (!clp_os_drivers_read_paths() && clp_list_value(&load->options, "-I"))
        clp_options_format(&load->options, &load->source_options); /* with plain slashes */
    else
        clp_buf_puts(&load->source_options, spelled ? spelled : "");
    clp_language_add_stated(load, &load->source_options);
}

/* The driver reads the headers itself, from folders that are added to its options. Where it would
 * not find or read them as clpipe's compiler does, they are put into `text` instead. */
static void settle_headers(clp_load *load, const char *text, clp_buf *unknown_inputs)
{
    size_t size_without_folders = load->source_options.size;
    bool driver_takes_folders = add_folders(load);
    find_source_key(load, unknown_inputs);
    const clp_source_key *key = &load->source_key;
    if (!key->has_headers && !unknown_inputs->size) {
        clp_buf_truncate(&load->source_options, size_without_folders);
        return;
    }
    if (driver_takes_folders && !key->needs_our_search)
        return;
    if (put_headers_in_place(load, clp_span_of(text))) {
        clp_buf_truncate(&load->source_options, size_without_folders);
        find_source_key(load, unknown_inputs);
    }
}

/* Sets the text, the options and the key of bare source. If the key may not cover all that the
 * driver will read, `unknown_inputs` gets the reason. */
static bool prepare_source(clp_load *load, clp_buf *unknown_inputs)
{
    if (load->request.path) {
        clp_buf_puts(&load->source, "#line 1 ");
        clp_quote_c(load->request.path, &load->source);
        clp_buf_putc(&load->source, '\n');
    }
    size_t start = load->source.size;
    if (!clp_clean_text(load->input, &load->source))
        return clp_load_fail(load, CL_INVALID_BINARY,
                             "it is not source text, SPIR, SPIR-V, a bundle or a known binary; "
                             "text in UTF-16 or UTF-32 needs a byte order mark");
    write_callers_options(load);
    const char *text = load->source.failed ? "" : clp_buf_str(&load->source) + start;
    settle_headers(load, text, unknown_inputs);
    load->input = clp_buf_span(&load->source);
    if (load->source.failed || load->source_options.failed || unknown_inputs->failed)
        return clp_load_fail(load, CL_OUT_OF_HOST_MEMORY, "out of memory");
    return true;
}

/* Whether a bundle's source reads no header. It may keep an #include that was skipped when the
 * bundle was made. Sets `key` to that of the last unit. */
static bool is_self_contained(clp_span source, const clp_list *options, clp_lookup *lookup,
                              clp_source_key *key)
{
    for (size_t offset = 0; offset <= source.size;) {
        clp_span unit = clp_unit_at(source, offset);
        offset += unit.size + 1;
        if (!clp_key_of_source(unit, options, lookup->driver, key, &lookup->why_unsaved))
            return false;
        bool can_be_probed = unit.size == source.size; /* a probe stands for one unit */
        if (key->has_headers || (key->needs_probe && !can_be_probed))
            return clp_fail(&lookup->why_unsaved, "it may read headers outside the bundle");
    }
    return true;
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
        clp_options_parse(clp_buf_str(&load->built_options), &options, &lookup->why_unsaved);
    if (lookup->is_usable && !is_bare)
        lookup->is_usable = is_self_contained(source, &options, lookup, &key);
    clp_buf_truncate(&lookup->probe, 0);
    clp_lookup_check_source(lookup, source, &options, &key);
    clp_list_free(&options);
}

/* False when the input is bare source that cannot be used. The lookup is opened even then, for the
 * line that CLPIPE_LOG=1 writes. */
static bool open_lookup(clp_load *load, clp_lookup *lookup)
{
    if (!clp_bundle_is_plain_source(&load->bundle)) {
        clp_lookup_open(lookup, load, load->input, "");
        return true;
    }
    clp_buf unknown_inputs = {0};
    bool is_ready = prepare_source(load, &unknown_inputs);
    clp_lookup_open(lookup, load, clp_span_of(load->source_key.digest.hex),
                    is_ready ? clp_buf_str(&unknown_inputs) : "the source cannot be read");
    clp_buf_free(&unknown_inputs);
    return is_ready;
}

static cl_program build_after_miss(clp_load *load, clp_lookup *lookup)
{
    double start = clp_os_seconds();
    if (!clp_load_read_table(load))
        return NULL;
    clp_variants_survey(load);
    cl_program program = clp_load_bundle(load);
    if (!program)
        return NULL;
    clp_lookup_built(lookup, load, clp_buf_str(&load->built_options), clp_os_seconds() - start);
    clp_load_check(load, lookup);
    return program;
}

cl_program clp_load_input(clp_load *load, clp_lookup *lookup)
{
    if (!open_lookup(load, lookup))
        return NULL;
    cl_program program = clp_lookup_find(lookup, load);
    if (!program)
        program = build_after_miss(load, lookup);
    if (program)
        clp_load_note(load, "%s: %s", CLP_FORMS[load->form]->title,
                      lookup->is_hit ? "from the cache" : "built");
    return program;
}
