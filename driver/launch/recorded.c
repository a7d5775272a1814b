#include "launch/recorded.h"

#include "base/suggest.h"
#include "os/os.h"
#include "source/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PROGRAM_DIGITS = 6, MOST_ROWS = 40 };

/* Adds the file's path in each run that may have it. Reading it reports any other problem. */
static int list_in_runs(const char *folder, const char *file, const char *ending, clp_list *paths)
{
    clp_list names = {0};
    int error = clp_os_list(folder, &names);
    clp_list_sort(&names);
    for (size_t i = 0; i < names.count; i++)
        if (clp_starts_with(names.items[i], CLP_RUN_FOLDER "-"))
            clp_list_addf(paths, "%s/%s/%s%s", folder, names.items[i], file, ending);
    clp_list_free(&names);
    for (size_t i = paths->count; i-- > 0;) {
        int problem = clp_os_info(paths->items[i], &(clp_file_info){0});
        if (problem == ENOENT || problem == ENOTDIR)
            clp_list_remove(paths, i);
    }
    return error;
}

static int compare_text(const clp_buf *a, const clp_buf *b)
{
    return strcmp(clp_buf_str(a), clp_buf_str(b));
}

static int by_identity(const void *left, const void *right)
{
    const clp_recorded *a = left, *b = right;
    int order = compare_text(&a->name, &b->name);
    order = order ? order : compare_text(&a->program, &b->program);
    return order ? order : compare_text(&a->device, &b->device);
}

static int by_falling_time(const void *left, const void *right)
{
    uint64_t a = ((const clp_recorded *)left)->tally.nanoseconds;
    uint64_t b = ((const clp_recorded *)right)->tally.nanoseconds;
    return a == b ? by_identity(left, right) : a < b ? 1 : -1;
}

static void merge(clp_recorded *into, clp_recorded *from)
{
    into->tally.count += from->tally.count;
    into->tally.nanoseconds += from->tally.nanoseconds;
    if (!into->why_unkept.size)
        clp_buf_puts(&into->why_unkept, clp_buf_str(&from->why_unkept));
    for (size_t i = 0; i < from->count; i++)
        clp_recorded_add(into, &from->samples[i]);
    clp_recorded_free(from);
}

static void merge_runs(clp_recording *r)
{
    size_t count = 0;
    qsort(r->kernels, r->count, sizeof *r->kernels, by_identity);
    for (size_t i = 0; i < r->count; i++)
        if (count && !by_identity(&r->kernels[count - 1], &r->kernels[i]))
            merge(&r->kernels[count - 1], &r->kernels[i]);
        else
            r->kernels[count++] = r->kernels[i];
    r->count = count;
    qsort(r->kernels, r->count, sizeof *r->kernels, by_falling_time);
}

exit_status recording_open(const char *folder, clp_recording *r)
{
    clp_list paths = {0};
    clp_buf why = {0};
    *r = (clp_recording){0};
    int error = list_in_runs(folder, CLP_RUN_INDEX, "", &paths);
    exit_status status =
        error ? fail(STATUS_BAD_INPUT, "cannot read the recording %s: %s", folder, strerror(error))
              : STATUS_DONE;
    for (size_t i = 0; !status && i < paths.count; i++) {
        clp_buf index = {0};
        if (!(status = read_input(paths.items[i], &index)) &&
            !clp_recording_read(clp_buf_span(&index), r, &why))
            status = fail(STATUS_BAD_INPUT, "%s: %s", paths.items[i], why.data);
        clp_buf_free(&index);
    }
    if (!status && r->count)
        merge_runs(r);
    clp_list_free(&paths);
    clp_buf_free(&why);
    return status;
}

exit_status recording_open_to_replay(const char *folder, clp_recording *r)
{
    exit_status status = recording_open(folder, r);
    return status || r->count ? status
                              : fail(STATUS_BAD_INPUT,
                                     "%s holds no launches; 'clpipe exec --record=DIR -- PROGRAM' "
                                     "makes a recording",
                                     folder);
}

uint64_t recording_nanoseconds(const clp_recording *r)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < r->count; i++)
        sum += r->kernels[i].tally.nanoseconds;
    return sum ? sum : 1;
}

void recording_label(const clp_recording *r, const clp_recorded *k, clp_buf *out)
{
    bool is_shared = false;
    for (const clp_recorded *other = r->kernels; other < r->kernels + r->count; other++)
        is_shared |=
            !compare_text(&other->name, &k->name) && compare_text(&other->program, &k->program);
    clp_buf_puts(out, clp_buf_str(&k->name));
    if (is_shared && k->program.size)
        clp_buf_printf(out, "@%.*s", PROGRAM_DIGITS, k->program.data);
}

const char *recording_why_unkept(const clp_recorded *k)
{
    return k->why_unkept.size ? k->why_unkept.data
                              : "the program ended first, or the recording could not be written";
}

exit_status recording_find(const clp_recording *r, const char *folder, const char *name,
                           clp_recorded **kernel)
{
    clp_span own = {name, strcspn(name, "@")};
    const char *program = name + own.size + (name[own.size] == '@');
    clp_suggestion nearest = {.typed = name};
    for (clp_recorded *k = r->kernels; k < r->kernels + r->count; k++) {
        clp_suggest(&nearest, clp_buf_str(&k->name));
        if (!clp_span_is(own, clp_buf_str(&k->name)) ||
            !clp_starts_with(clp_buf_str(&k->program), program))
            continue;
        *kernel = k;
        return k->count ? STATUS_DONE
                        : fail(STATUS_BAD_INPUT, "no launch of %s was kept: %s", name,
                               recording_why_unkept(k));
    }
    return fail(STATUS_BAD_USAGE, "%s has no launch of a kernel '%s'; %s '%s'%s", folder, name,
                nearest.best ? "did you mean" : "its hottest is",
                nearest.best ? nearest.best : clp_buf_str(&r->kernels[0].name),
                nearest.best ? "?" : "");
}

void recording_table(const clp_recording *r, clp_buf *out)
{
    double total = (double)recording_nanoseconds(r);
    bool has_devices = false;
    for (size_t i = 1; i < r->count; i++)
        has_devices |= compare_text(&r->kernels[0].device, &r->kernels[i].device) != 0;
    clp_buf_printf(out, "%6s %14s %9s %5s  kernel\n", "share", "device time", "launches", "kept");
    for (size_t i = 0; i < r->count && i < MOST_ROWS; i++) {
        const clp_recorded *k = &r->kernels[i];
        double time = (double)k->tally.nanoseconds;
        clp_buf_printf(out, "%5.1f%% %11.3f ms %9" PRIu64 " %5zu  ", 100 * time / total,
                       time * 1e-6, k->tally.count, k->count);
        recording_label(r, k, out);
        if (has_devices)
            clp_buf_printf(out, " on %s", clp_buf_str(&k->device_name));
        clp_buf_printf(out, "%s%s\n", k->count ? "" : ": ",
                       k->count ? "" : recording_why_unkept(k));
    }
    if (r->count > MOST_ROWS)
        clp_buf_printf(out, "and %zu kernels that took less\n", r->count - MOST_ROWS);
    clp_buf_printf(out, "%18.3f ms %23s\n", total * 1e-6, "in all");
}

exit_status recording_read_block(const char *folder, const clp_block *block, clp_buf *out)
{
    clp_list paths = {0};
    list_in_runs(folder, block->name.hex, CLP_BLOCK_ENDING, &paths);
    exit_status status = paths.count ? read_input(paths.items[0], out) : STATUS_DONE;
    if (!status && (out->size != block->data.size ||
                    !clp_equal(clp_digest_of(clp_buf_span(out)).hex, block->name.hex)))
        status = fail(STATUS_BAD_INPUT, "the recording %s is damaged: %s" CLP_BLOCK_ENDING " %s",
                      folder, block->name.hex, paths.count ? "has changed" : "is missing");
    clp_list_free(&paths);
    return status;
}

exit_status captured_words(const char *folder, const char *name, const char *ending,
                           clp_list *words)
{
    clp_buf path = {0}, raw = {0}, text = {0};
    clp_buf_printf(&path, "%s/%s%s", folder, name, ending);
    exit_status status = read_input(path.data, &raw);
    if (!status && !clp_clean_text(clp_buf_span(&raw), &text))
        status = fail(STATUS_BAD_USAGE, "%s " CLP_NOT_TEXT, path.data);
    if (!status && !clp_split_words(clp_buf_str(&text), words))
        status = fail(STATUS_BAD_USAGE, "a quote in %s is not closed", path.data);
    clp_buf_free(&path);
    clp_buf_free(&raw);
    clp_buf_free(&text);
    return status;
}
