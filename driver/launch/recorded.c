#include "launch/recorded.h"

#include "base/suggest.h"
#include "common/whole_files.h"
#include "os/os.h"
#include "source/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROGRAM_DIGITS = 6, /* of a program's digest, in a label */
    MOST_ROWS = 40,     /* of the table */
};

/* A file that cannot be examined for another reason is not missing: reading it will say why. */
static bool is_missing(const char *path)
{
    int error = clp_os_info(path, &(clp_file_info){0});
    return error == ENOENT || error == ENOTDIR;
}

/* Adds the path of the file in each run that has it. Returns 0, or an errno for `folder`. */
static int list_in_runs(const char *folder, const char *file, const char *ending, clp_list *paths)
{
    clp_list names = {0};
    int error = clp_os_list(folder, &names);
    clp_list_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        if (!clp_starts_with(names.items[i], CLP_RUN_FOLDER "-"))
            continue;
        clp_buf path = {0};
        clp_buf_printf(&path, "%s/%s/%s%s", folder, names.items[i], file, ending);
        if (!is_missing(path.data))
            clp_list_add(paths, path.data);
        clp_buf_free(&path);
    }
    clp_list_free(&names);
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
    if (order == 0)
        order = compare_text(&a->program, &b->program);
    if (order == 0)
        order = compare_text(&a->device, &b->device);
    return order;
}

static int by_falling_time(const void *left, const void *right)
{
    uint64_t a = ((const clp_recorded *)left)->tally.nanoseconds;
    uint64_t b = ((const clp_recorded *)right)->tally.nanoseconds;
    if (a == b)
        return by_identity(left, right);
    return a < b ? 1 : -1;
}

/* Moves the times and the kept launches of `from` to `into`, and frees `from`. */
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

/* Sorting brings each kernel's entries from all runs together, and the first takes in the rest. */
static void merge_runs(clp_recording *r)
{
    CLP_ASSERT(r->count > 0);
    qsort(r->kernels, r->count, sizeof *r->kernels, by_identity);
    size_t last = 0;
    for (size_t i = 1; i < r->count; i++) {
        if (by_identity(&r->kernels[last], &r->kernels[i]) == 0) {
            merge(&r->kernels[last], &r->kernels[i]);
        } else {
            last++;
            r->kernels[last] = r->kernels[i];
        }
    }
    r->count = last + 1;
    qsort(r->kernels, r->count, sizeof *r->kernels, by_falling_time);
}

/* Adds the kernels in the index of one run. */
static exit_status read_run(const char *path, clp_recording *r)
{
    clp_buf index = {0}, why = {0};
    exit_status status = read_input(path, &index);
    if (!status && !clp_recording_read(clp_buf_span(&index), r, &why))
        status = fail(STATUS_BAD_INPUT, "%s: %s", path, why.data);
    clp_buf_free(&index);
    clp_buf_free(&why);
    return status;
}

exit_status recording_open(const char *folder, clp_recording *r)
{
    clp_list paths = {0};
    *r = (clp_recording){0};
    exit_status status = STATUS_DONE;
    int error = list_in_runs(folder, CLP_RUN_INDEX, "", &paths);
    if (error)
        status =
            fail(STATUS_BAD_INPUT, "cannot read the recording %s: %s", folder, strerror(error));
    for (size_t i = 0; !status && i < paths.count; i++)
        status = read_run(paths.items[i], r);
    if (!status && r->count)
        merge_runs(r);
    clp_list_free(&paths);
    return status;
}

exit_status recording_open_to_replay(const char *folder, clp_recording *r)
{
    exit_status status = recording_open(folder, r);
    if (!status && !r->count)
        return fail(STATUS_BAD_INPUT,
                    "%s holds no launches; 'clpipe exec --record=DIR -- PROGRAM' makes a recording",
                    folder);
    return status;
}

uint64_t recording_nanoseconds(const clp_recording *r)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < r->count; i++)
        sum += r->kernels[i].tally.nanoseconds;
    return sum ? sum : 1;
}

static bool shares_name_with_other_program(const clp_recording *r, const clp_recorded *k)
{
    for (size_t i = 0; i < r->count; i++) {
        const clp_recorded *other = &r->kernels[i];
        if (compare_text(&other->name, &k->name) == 0 &&
            compare_text(&other->program, &k->program) != 0)
            return true;
    }
    return false;
}

void recording_label(const clp_recording *r, const clp_recorded *k, clp_buf *out)
{
    clp_buf_puts(out, clp_buf_str(&k->name));
    if (k->program.size && shares_name_with_other_program(r, k))
        clp_buf_printf(out, "@%.*s", PROGRAM_DIGITS, k->program.data);
}

const char *recording_why_unkept(const clp_recorded *k)
{
    if (k->why_unkept.size)
        return k->why_unkept.data;
    return "the program ended first, or the recording could not be written";
}

/* `label` is NAME, or NAME@ with any start of the program's digest. */
static bool answers_to(const clp_recorded *k, const char *label)
{
    const char *at_sign = strchr(label, '@');
    clp_span name = {label, strcspn(label, "@")};
    if (!clp_span_is(name, clp_buf_str(&k->name)))
        return false;
    return !at_sign || clp_starts_with(clp_buf_str(&k->program), at_sign + 1);
}

static exit_status refuse_name(const clp_recording *r, const char *folder, const char *name)
{
    clp_suggestion nearest = {.typed = name};
    for (size_t i = 0; i < r->count; i++)
        clp_suggest(&nearest, clp_buf_str(&r->kernels[i].name));
    if (nearest.best)
        return fail(STATUS_BAD_USAGE, "%s has no launch of a kernel '%s'; did you mean '%s'?",
                    folder, name, nearest.best);
    return fail(STATUS_BAD_USAGE, "%s has no launch of a kernel '%s'; its hottest is '%s'", folder,
                name, clp_buf_str(&r->kernels[0].name));
}

exit_status recording_find(const clp_recording *r, const char *folder, const char *name,
                           clp_recorded **kernel)
{
    CLP_ASSERT(r->count > 0);
    for (size_t i = 0; i < r->count; i++) {
        clp_recorded *k = &r->kernels[i];
        if (!answers_to(k, name))
            continue;
        *kernel = k;
        if (!k->count)
            return fail(STATUS_BAD_INPUT, "no launch of %s was kept: %s", name,
                        recording_why_unkept(k));
        return STATUS_DONE;
    }
    return refuse_name(r, folder, name);
}

static bool has_several_devices(const clp_recording *r)
{
    for (size_t i = 1; i < r->count; i++)
        if (compare_text(&r->kernels[0].device, &r->kernels[i].device) != 0)
            return true;
    return false;
}

void recording_table(const clp_recording *r, clp_buf *out)
{
    double total = (double)recording_nanoseconds(r);
    bool names_devices = has_several_devices(r);
    clp_buf_printf(out, "%6s %14s %9s %5s  kernel\n", "share", "device time", "launches", "kept");
    for (size_t i = 0; i < r->count && i < MOST_ROWS; i++) {
        const clp_recorded *k = &r->kernels[i];
        double time = (double)k->tally.nanoseconds;
        clp_buf_printf(out, "%5.1f%% %11.3f ms %9" PRIu64 " %5zu  ", 100 * time / total,
                       time * 1e-6, k->tally.count, k->count);
        recording_label(r, k, out);
        if (names_devices)
            clp_buf_printf(out, " on %s", clp_buf_str(&k->device_name));
        if (!k->count)
            clp_buf_printf(out, ": %s", recording_why_unkept(k));
        clp_buf_putc(out, '\n');
    }
    if (r->count > MOST_ROWS)
        clp_buf_printf(out, "and %zu kernels that took less\n", r->count - MOST_ROWS);
    clp_buf_printf(out, "%18.3f ms %23s\n", total * 1e-6, "in all");
}

void recording_print_table(const clp_recording *r)
{
    clp_buf table = {0};
    recording_table(r, &table);
    say("%s", table.data);
    clp_buf_free(&table);
}

static bool is_content_of(const clp_block *block, clp_span data)
{
    return data.size == block->data.size && clp_equal(clp_digest_of(data).hex, block->name.hex);
}

exit_status recording_read_block(const char *folder, const clp_block *block, clp_buf *out)
{
    clp_list paths = {0};
    list_in_runs(folder, block->name.hex, CLP_BLOCK_ENDING, &paths);
    exit_status status = STATUS_DONE;
    if (paths.count)
        status = read_input(paths.items[0], out);
    if (!status && !is_content_of(block, clp_buf_span(out)))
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
