#include "launch/workload.h"

#include "cache/key.h"
#include "launch/arguments.h"
#include "launch/recorded.h"
#include "launch/sizes.h"
#include "os/os.h"
#include "source/build_options.h"

#include <stdlib.h>
#include <string.h>

bool names_recording(const launch_options *o)
{
    clp_file_info info;
    return o->operands.count && !clp_os_info(o->operands.items[0], &info) && info.is_folder;
}

exit_status check_first_operand(const launch_options *o)
{
    const char *path = o->operands.count ? o->operands.items[0] : "-";
    int error = clp_equal(path, "-") ? 0 : clp_os_info(path, &(clp_file_info){0});
    return error ? fail(STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(error))
                 : STATUS_DONE;
}

static int by_falling_time(const void *left, const void *right)
{
    const clp_sample *a = left, *b = right;
    if (a->tally.nanoseconds != b->tally.nanoseconds)
        return a->tally.nanoseconds < b->tally.nanoseconds ? 1 : -1;
    return (a->ordinal > b->ordinal) - (a->ordinal < b->ordinal);
}

exit_status workload_of_recorded(const char *folder, const clp_recorded *k, workload *w)
{
    *w = (workload){.folder = folder, .kernel.tally = k->tally};
    clp_recorded *own = &w->kernel;
    clp_buf_puts(&own->name, clp_buf_str(&k->name));
    clp_buf_puts(&own->program, clp_buf_str(&k->program));
    clp_buf_puts(&own->device, clp_buf_str(&k->device));
    for (size_t i = 0; i < k->count; i++) {
        clp_sample copy = k->samples[i];
        clp_launch_copy(&k->samples[i].launch, &copy.launch);
        clp_recorded_add(own, &copy);
    }
    qsort(own->samples, own->count, sizeof *own->samples, by_falling_time);
    clp_buf_printf(&w->path, "%s/%s.cl", folder, own->program.data);
    return captured_words(folder, own->program.data, ".options", &w->build);
}

/* The layer finds a copy by the name that layer_name gives the application's program. */
exit_status workload_check_unedited(const workload *w)
{
    clp_buf source = {0}, key = {0};
    exit_status status = read_input(w->path.data, &source);
    clp_key_add(&key, "program", clp_buf_span(&source));
    clp_key_add_options(&key, &w->build);
    if (!status && !clp_equal(clp_digest_of(clp_buf_span(&key)).hex, w->kernel.program.data))
        status = fail(STATUS_BAD_INPUT,
                      "%s or its .options file was edited, so a copy would not compute what the "
                      "application does; change the application, and record it again",
                      w->path.data);
    clp_buf_free(&source);
    clp_buf_free(&key);
    return status;
}

static exit_status open_recorded(const launch_options *o, workload *w)
{
    const char *folder = o->operands.items[0];
    if (o->operands.count > 2)
        return fail(STATUS_BAD_USAGE,
                    "a recording has the kernel's arguments, so '%s' is one too many",
                    o->operands.items[2]);
    clp_recording recording;
    clp_recorded *kernel = NULL;
    exit_status status = recording_open_to_replay(folder, &recording);
    if (!status && o->operands.count < 2) {
        clp_buf table = {0};
        recording_table(&recording, &table);
        say("%s", table.data);
        clp_buf_free(&table);
        status = fail(STATUS_BAD_USAGE, "name one of these kernels after %s", folder);
    }
    if (!status && !(status = recording_find(&recording, folder, o->operands.items[1], &kernel)))
        status = workload_of_recorded(folder, kernel, w);
    clp_recording_free(&recording);
    return status;
}

exit_status workload_open(const launch_options *o, workload *w)
{
    *w = (workload){0};
    if (names_recording(o))
        return open_recorded(o, w);
    exit_status status = o->global ? STATUS_DONE : check_first_operand(o);
    if (status)
        return status;
    if (o->operands.count < 2)
        return fail(STATUS_BAD_USAGE, "this needs a file and a kernel's name; --help shows how");
    clp_buf_puts(&w->path, o->operands.items[0]);
    clp_buf_puts(&w->kernel.name, o->operands.items[1]);
    clp_recorded_add(&w->kernel, &(clp_sample){.tally.count = 1});
    return STATUS_DONE;
}

exit_status workload_parse(workload *w, const launch_options *o, uint64_t largest)
{
    if (w->folder)
        return STATUS_DONE;
    exit_status status = STATUS_DONE;
    w->content_count = o->operands.count - 2;
    w->contents = clp_zalloc(w->content_count, sizeof *w->contents);
    for (size_t i = 0; !status && i < w->content_count; i++)
        status = argument_parse(o->operands.items[2 + i], &o->code.source.build, largest,
                                &w->kernel.samples[0].launch, &w->contents[i]);
    return status;
}

/* Launches often have the same contents, which are then read once. */
static const clp_block *find_loaded(const workload *w, const clp_block *wanted)
{
    for (const clp_sample *s = w->kernel.samples;; s++)
        for (const clp_block *b = s->launch.blocks; b < s->launch.blocks + s->launch.block_count;
             b++)
            if (clp_equal(b->name.hex, wanted->name.hex) && b->data.size == wanted->data.size)
                return b == wanted ? NULL : b;
}

exit_status workload_load(workload *w, size_t count)
{
    exit_status status = STATUS_DONE;
    for (size_t i = 0, capacity = 0; w->folder && i < count; i++) {
        clp_launch *launch = &w->kernel.samples[i].launch;
        for (clp_block *b = launch->blocks; !status && b < launch->blocks + launch->block_count;
             b++) {
            const clp_block *loaded = find_loaded(w, b);
            clp_reserve(&w->contents, &capacity, w->content_count + 1, sizeof *w->contents);
            clp_buf *contents = &w->contents[w->content_count++];
            if (!loaded)
                status = recording_read_block(w->folder, b, contents);
            b->data.data = loaded ? loaded->data.data : contents->data;
        }
    }
    return status;
}

static void free_contents(workload *w)
{
    for (size_t i = 0; i < w->content_count; i++)
        clp_buf_free(&w->contents[i]);
    free(w->contents);
    w->contents = NULL;
    w->content_count = 0;
}

void workload_unload(workload *w)
{
    if (w->folder)
        free_contents(w);
}

void workload_add_flags(const workload *w, clp_list *flags)
{
    clp_list_add(flags, "--effects");
    clp_list_addf(flags, "--kernel=%s", w->kernel.name.data);
}

static clp_list all_options(const workload *w, const launch_options *o, const clp_list *flags)
{
    clp_list all = {0};
    clp_list_extend(&all, &w->build);
    clp_list_extend(&all, &o->code.source.build);
    clp_list_extend(&all, flags);
    return all;
}

void workload_format_options(const workload *w, const launch_options *o, const clp_list *flags,
                             clp_buf *out)
{
    clp_list all = all_options(w, o, flags);
    clp_options_format(&all, out);
    clp_list_free(&all);
}

exit_status workload_size(const workload *w, const launch_options *o, const clp_list *flags,
                          clp_launch *launch)
{
    clp_list all = all_options(w, o, flags);
    exit_status status = range_parse(o, &all, &launch->range);
    if (!status && !w->folder)
        status = arguments_size_local(launch, &all);
    clp_list_free(&all);
    return status;
}

exit_status workload_fit(workload *w, const clp_kernel *signature)
{
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < w->kernel.count; i++) {
        clp_launch *launch = &w->kernel.samples[i].launch;
        if (w->folder)
            status = arguments_describe(launch, signature);
        else if (signature)
            status = arguments_check(launch, signature);
    }
    return status;
}

void workload_free(workload *w)
{
    free_contents(w);
    clp_recorded_free(&w->kernel);
    clp_buf_free(&w->path);
    clp_list_free(&w->build);
}
