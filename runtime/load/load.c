/* Settles which bytes stand for the program, tries the cache with them, and else builds. */
#include "base/text.h"
#include "cache/key.h"
#include "cache/probe.h"
#include "cache/ticket.h"
#include "os/os.h"
#include "source/build_options.h"
#include "source/flatten.h"

#include <string.h>

/* Bare source gets its headers here, so the driver compiles exactly what the key covers. Where that
 * cannot be done with certainty, the driver looks for them itself, and `why` says so. */
static bool prepare_source(clp_load *load, clp_buf *why, bool *has_include)
{
    const char *path = load->request.path, *options = load->request.build_options;
    clp_buf clean = {0};
    clp_flattening how = {.options = &load->options};
    if (!clp_clean_text(load->input, &clean))
        return clp_load_fail(load, CL_INVALID_BINARY,
                             "it is not source text, SPIR, SPIR-V, a bundle or a known binary");
    clp_buf_puts(&load->source_options, options ? options : "");
    if (clp_flatten(&how, path, clp_buf_span(&clean), &load->source, why) &&
        (!how.is_open || clp_fail(why, "it is not certain which file an #include means"))) {
        clp_key_covers_source(clp_buf_span(&load->source), &load->options, why);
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
    return !(load->source.failed || load->source_options.failed || why->failed) ||
           clp_load_fail(load, CL_OUT_OF_HOST_MEMORY, "out of memory");
}

/* A bundle's source may keep an #include that was skipped when it was made. */
static bool is_self_contained(const clp_load *load, clp_span source, clp_ticket *ticket)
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
        clp_buf_printf(&ticket->why, "; not saved: %s", clp_buf_str(&reason));
    else if (how.has_include)
        clp_probe_write(source, &ticket->probe);
    clp_list_free(&files);
    clp_buf_free(&flat);
    clp_buf_free(&reason);
    return ok;
}

cl_program clp_load_program(clp_load *load, clp_ticket *ticket)
{
    const clp_bundle *bundle = &load->bundle;
    bool has_include = false;
    bool is_ready = !bundle->is_bare || bundle->images[0].form != CLP_SOURCE ||
                    prepare_source(load, &ticket->why, &has_include);
    clp_ticket_open(ticket, load, is_ready && !ticket->why.size ? &load->input : NULL);
    cl_program program = is_ready ? clp_ticket_find(ticket, load) : NULL;
    double start = clp_os_seconds();
    if (!program && is_ready && (program = clp_load_bundle(load))) {
        clp_ticket_built(ticket, load, clp_buf_str(&load->built_options), clp_os_seconds() - start);
        if (ticket->is_usable && has_include)
            clp_probe_write(load->input, &ticket->probe);
        if (ticket->is_usable && load->form == CLP_SOURCE && !bundle->is_bare)
            ticket->is_usable = is_self_contained(load, bundle->images[load->image].data, ticket);
    }
    if (program)
        clp_load_note(load, "%s: %s", CLP_FORMS[load->form].title,
                      ticket->is_hit ? "from the cache" : "built");
    return program;
}
