/* `clpipe cache`: looks after the store in which the library and the layer keep drivers' binaries.
 *
 * The verbs stats, list, prune and clear work on a listing of the store, and need no device. The
 * verb warm fills the store, by loading files through the library as an application would. */
#include "cache/store.h"
#include "commands/commands.h"
#include "common/whole_files.h"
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

/* Appends a line about the entry, and returns whether the entry is whole. */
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
    for (size_t i = listing->count; i > 0; i--) /* the most recently used comes first */
        describe(&listing->items[i - 1], out);
    return STATUS_DONE;
}

static bool is_damaged(const clp_stored *stored)
{
    clp_buf ignored = {0};
    bool is_whole = describe(stored, &ignored);
    clp_buf_free(&ignored);
    return !is_whole;
}

/* Removes the damaged entries, and then as many others as bring the store within its limit. */
static exit_status prune(const clp_store *store, const clp_listing *listing, clp_buf *out)
{
    size_t dropped = 0;
    for (size_t i = 0; i < listing->count; i++) {
        if (!is_damaged(&listing->items[i]))
            continue;
        if (clp_os_remove(listing->items[i].path) == 0)
            dropped++;
    }
    dropped += clp_store_prune(store, store->limit);
    clp_buf_printf(out, "removed %zu of %zu entries\n", dropped, listing->count);
    return STATUS_DONE;
}

static exit_status clear(const clp_store *store, const clp_listing *listing, clp_buf *out)
{
    size_t dropped = clp_store_prune(store, 0);
    clp_buf_printf(out, "removed %zu entries\n", dropped);
    if (dropped < listing->count)
        return fail(STATUS_BAD_INPUT, "cannot remove every entry in %s", store->folder.data);
    return STATUS_DONE;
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
    clp_cl->clReleaseProgram(program);
    return status;
}

/* The operands are the verb and then the files. */
static exit_status warm(const clp_list *operands, const code_options *o, clp_buf *out)
{
    if (operands->count < 2)
        return fail(STATUS_BAD_USAGE, "'clpipe cache warm' needs a file");
    bool has_other_flags = o->flags.count != o->source.build.count;
    if (has_other_flags || o->target.profile)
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

typedef exit_status verb(const clp_store *store, const clp_listing *listing, clp_buf *out);

static verb *verb_named(const char *name)
{
    static const struct {
        const char *name;
        verb *run;
    } VERBS[] = {{"stats", stats}, {"list", list}, {"prune", prune}, {"clear", clear}};
    for (size_t i = 0; i < CLP_COUNT(VERBS); i++)
        if (clp_equal(name, VERBS[i].name))
            return VERBS[i].run;
    return NULL;
}

/* Carries out any verb but warm. */
static exit_status look_after(const clp_list *operands, clp_buf *out)
{
    verb *chosen = operands->count == 1 ? verb_named(operands->items[0]) : NULL;
    if (!chosen)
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
        status = chosen(&store, &listing, out);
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
    if (operands->count && clp_equal(operands->items[0], "warm"))
        status = warm(operands, &o, &out);
    else
        status = look_after(operands, &out);
    /* What was done before a failure is still told. */
    exit_status printed = print_and_free(&out);
    return status ? status : printed;
}
