/* `clpipe cache`. */
#include "cache/store.h"
#include "commands/commands.h"
#include "devices/local_devices.h"
#include "os/os.h"
#include "os/paths.h"
#include "source/build_options.h"

#include <clpipe/clpipe.h>
#include <inttypes.h>
#include <time.h>

static double mebibytes(uint64_t bytes)
{
    return (double)bytes / (1 << 20);
}

static exit_status stats(const clp_store *store, const clp_listing *listing, clp_buf *out)
{
    clp_buf_printf(out, "folder   %s%s\nentries  %zu\nsize     %.1f MiB of %.1f MiB\n",
                   store->folder.data, store->is_on ? "" : " (off, by CLPIPE_CACHE)",
                   listing->count, mebibytes(listing->size), mebibytes(store->limit));
    for (size_t i = 0; i < store->shared.count; i++)
        clp_buf_printf(out, "shared   %s\n", store->shared.items[i]);
    return STATUS_DONE;
}

/* Appends a line on the entry, and returns whether it is whole. */
static bool describe(const clp_stored *stored, clp_buf *out)
{
    clp_buf bytes = {0}, error = {0};
    clp_entry entry;
    char date[32] = "";
    time_t used = (time_t)stored->used;
    (void)strftime(date, sizeof date, "%F %R", localtime(&used));
    clp_os_read(stored->path, CLP_MAX_FILE_SIZE, &bytes);
    bool is_whole = clp_entry_read(clp_buf_span(&bytes), &entry, &error);
    clp_buf_printf(out, "%.12s  %s  %9" PRIu64 "  ", clp_path_base(stored->path), date,
                   stored->size);
    if (is_whole)
        clp_buf_printf(out, "%s, from %s, on %s\n", entry.label, entry.form, entry.device);
    else
        clp_buf_printf(out, "%s\n", error.data);
    clp_buf_free(&bytes);
    clp_buf_free(&error);
    return is_whole;
}

static exit_status list(const clp_store *store, const clp_listing *listing, clp_buf *out)
{
    (void)store;
    for (size_t i = listing->count; i-- > 0;)
        describe(&listing->items[i], out);
    return STATUS_DONE;
}

static exit_status prune(const clp_store *store, const clp_listing *listing, clp_buf *out)
{
    size_t dropped = 0;
    for (size_t i = 0; i < listing->count; i++)
        dropped += !describe(&listing->items[i], out) && !clp_os_remove(listing->items[i].path);
    dropped += clp_store_prune(store, store->limit);
    clp_buf_truncate(out, 0);
    clp_buf_printf(out, "removed %zu of %zu entries\n", dropped, listing->count);
    return STATUS_DONE;
}

static exit_status clear(const clp_store *store, const clp_listing *listing, clp_buf *out)
{
    size_t dropped = clp_store_prune(store, 0);
    clp_buf_printf(out, "removed %zu entries\n", dropped);
    return dropped < listing->count
               ? fail(STATUS_BAD_INPUT, "cannot remove every entry in %s", store->folder.data)
               : STATUS_DONE;
}

static exit_status warm_file(cl_context context, const char *path, const char *build_options,
                             clp_buf *out)
{
    clpipe_options load = {.struct_size = sizeof load,
                           .path = path,
                           .build_options = build_options,
                           .cache = CLPIPE_CACHE_ALWAYS};
    clpipe_report *report;
    cl_program program = clpipe_load(context, &load, &report, NULL);
    if (!program)
        return fail(STATUS_BAD_INPUT, "%s", clpipe_last_error());
    exit_status status = STATUS_DONE;
    if (report->cache_hit || report->cache_saved)
        clp_buf_printf(out, "%s: %s\n", path, report->cache_hit ? "cached already" : "saved");
    else
        status = fail(STATUS_BAD_INPUT, "%s is not cached: %s", path, report->cache_note);
    clpipe_report_free(report);
    clReleaseProgram(program);
    return status;
}

static exit_status warm(const clp_list *operands, const code_options *o, clp_buf *out)
{
    if (operands->count < 2)
        return fail(STATUS_BAD_USAGE, "'clpipe cache warm' needs a file");
    if (o->flags.count != o->source.build.count || o->target.profile)
        return fail(STATUS_BAD_USAGE,
                    "'clpipe cache warm' takes only clBuildProgram's options and --device");
    device_session session;
    clp_buf text = {0};
    clp_options_format(&o->source.build, &text);
    exit_status status = session_open(o->target.device, &session);
    for (size_t i = 1; !status && i < operands->count; i++)
        status = warm_file(session.context, operands->items[i], text.data, out);
    session_close(&session);
    clp_buf_free(&text);
    return status;
}

static exit_status look_after(const clp_list *operands, clp_buf *out)
{
    static const struct {
        const char *name;
        exit_status (*run)(const clp_store *, const clp_listing *, clp_buf *);
    } verbs[] = {{"stats", stats}, {"list", list}, {"prune", prune}, {"clear", clear}};
    const char *verb = operands->count == 1 ? operands->items[0] : "";
    size_t chosen = 0;
    while (chosen < CLP_COUNT(verbs) && !clp_equal(verb, verbs[chosen].name))
        chosen++;
    if (chosen == CLP_COUNT(verbs))
        return fail(STATUS_BAD_USAGE,
                    "'clpipe cache' takes one of stats, list, prune, clear and warm FILE");
    clp_store store;
    clp_listing listing;
    clp_store_open(NULL, &store);
    clp_store_list(&store, &listing);
    exit_status status;
    if (store.problem.size)
        status = fail(STATUS_BAD_USAGE, "%s", store.problem.data);
    else if (!store.folder.size)
        status = fail(STATUS_BAD_INPUT, "there is no home folder, and CLPIPE_CACHE_DIR is not set");
    else
        status = verbs[chosen].run(&store, &listing, out);
    clp_listing_free(&listing);
    clp_store_close(&store);
    return status;
}

exit_status command_cache(command_line *line)
{
    code_options o;
    exit_status status = code_options_of(line, &o);
    if (status)
        return status;
    const clp_list *operands = &line->operands;
    clp_buf out = {0};
    bool is_warming = operands->count && clp_equal(operands->items[0], "warm");
    status = is_warming ? warm(operands, &o, &out) : look_after(operands, &out);
    exit_status printed = print_and_free(&out);
    return status ? status : printed;
}
