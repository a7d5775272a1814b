#include "launch/workload.h"

#include "cache/key.h"
#include "common/whole_files.h"
#include "launch/arguments.h"
#include "launch/check_arguments.h"
#include "launch/recorded.h"
#include "launch/sizes.h"
#include "os/os.h"
#include "source/build_options.h"

#include <stdlib.h>
#include <string.h>

/* The places of the operands. The first is a file or a recording. */
enum { PATH_OPERAND, KERNEL_OPERAND, FIRST_ARGUMENT_OPERAND };

bool names_recording(const launch_options *o)
{
    if (!o->operands.count)
        return false;
    clp_file_info info;
    return clp_os_info(o->operands.items[PATH_OPERAND], &info) == 0 && info.is_folder;
}

exit_status check_first_operand(const launch_options *o)
{
    if (!o->operands.count || clp_equal(o->operands.items[PATH_OPERAND], "-"))
        return STATUS_DONE;
    const char *path = o->operands.items[PATH_OPERAND];
    int error = clp_os_info(path, &(clp_file_info){0});
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(error));
    return STATUS_DONE;
}

/* Of two launches that stand for the same time, the earlier comes first. */
static int by_falling_time(const void *left, const void *right)
{
    const clp_sample *a = left, *b = right;
    if (a->tally.nanoseconds != b->tally.nanoseconds)
        return a->tally.nanoseconds < b->tally.nanoseconds ? 1 : -1;
    if (a->ordinal != b->ordinal)
        return a->ordinal < b->ordinal ? -1 : 1;
    return 0;
}

exit_status workload_of_recorded(const char *folder, const clp_recorded *k, workload *w)
{
    *w = (workload){.folder = folder, .kernel.tally = k->tally};
    clp_recorded *own = &w->kernel;
    clp_buf_puts(&own->name, clp_buf_str(&k->name));
    clp_buf_puts(&own->program, clp_buf_str(&k->program));
    clp_buf_puts(&own->device, clp_buf_str(&k->device));
    for (size_t i = 0; i < k->count; i++) {
        clp_sample sample = k->samples[i];
        clp_launch_copy(&k->samples[i].launch, &sample.launch);
        clp_recorded_add(own, &sample);
    }
    qsort(own->samples, own->count, sizeof *own->samples, by_falling_time);
    clp_buf_printf(&w->path, "%s/%s.cl", folder, own->program.data);
    return captured_words(folder, own->program.data, ".options", &w->build);
}

/* The digest is made as the layer makes it for an application's program. The layer finds a tuned
 * copy by that digest, so a copy of edited source would be run in place of the real program. */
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

static exit_status open_recorded(const clp_list *operands, workload *w)
{
    const char *folder = operands->items[PATH_OPERAND];
    if (operands->count > FIRST_ARGUMENT_OPERAND)
        return fail(STATUS_BAD_USAGE,
                    "a recording has the kernel's arguments, so '%s' is one too many",
                    operands->items[FIRST_ARGUMENT_OPERAND]);
    clp_recording recording;
    clp_recorded *kernel = NULL;
    exit_status status = recording_open_to_replay(folder, &recording);
    if (!status && operands->count <= KERNEL_OPERAND) {
        recording_print_table(&recording);
        status = fail(STATUS_BAD_USAGE, "name one of these kernels after %s", folder);
    }
    if (!status)
        status = recording_find(&recording, folder, operands->items[KERNEL_OPERAND], &kernel);
    if (!status)
        status = workload_of_recorded(folder, kernel, w);
    clp_recording_free(&recording);
    return status;
}

exit_status workload_open(const launch_options *o, workload *w)
{
    *w = (workload){0};
    if (names_recording(o))
        return open_recorded(&o->operands, w);
    if (!o->global) {
        exit_status status = check_first_operand(o);
        if (status)
            return status;
    }
    if (o->operands.count <= KERNEL_OPERAND)
        return fail(STATUS_BAD_USAGE, "this needs a file and a kernel's name; --help shows how");
    clp_buf_puts(&w->path, o->operands.items[PATH_OPERAND]);
    clp_buf_puts(&w->kernel.name, o->operands.items[KERNEL_OPERAND]);
    clp_recorded_add(&w->kernel, &(clp_sample){.tally.count = 1}); /* its one launch, still empty */
    return STATUS_DONE;
}

exit_status workload_parse(workload *w, const launch_options *o, uint64_t largest)
{
    if (w->folder)
        return STATUS_DONE;
    CLP_ASSERT(o->operands.count >= FIRST_ARGUMENT_OPERAND);
    char *const *texts = o->operands.items + FIRST_ARGUMENT_OPERAND;
    clp_launch *launch = &w->kernel.samples[0].launch;
    w->content_count = o->operands.count - FIRST_ARGUMENT_OPERAND;
    w->contents = clp_zalloc(w->content_count, sizeof *w->contents);
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < w->content_count; i++)
        status = argument_parse(texts[i], &o->code.source.build, largest, launch, &w->contents[i]);
    return status;
}

/* The first block of any launch that has the same contents as `wanted`, which may be `wanted`. */
static const clp_block *first_with_contents(const workload *w, const clp_block *wanted)
{
    for (size_t i = 0; i < w->kernel.count; i++) {
        const clp_launch *launch = &w->kernel.samples[i].launch;
        for (size_t k = 0; k < launch->block_count; k++) {
            const clp_block *block = &launch->blocks[k];
            if (clp_equal(block->name.hex, wanted->name.hex) &&
                block->data.size == wanted->data.size)
                return block;
        }
    }
    return wanted;
}

/* Blocks are loaded in their order. Launches often have the same contents, which are then read
 * once. `capacity` is that of the workload's `contents`. */
static exit_status load_block(workload *w, clp_block *block, size_t *capacity)
{
    const clp_block *first = first_with_contents(w, block);
    if (first != block) {
        block->data.data = first->data.data;
        return STATUS_DONE;
    }
    clp_reserve(&w->contents, capacity, w->content_count + 1, sizeof *w->contents);
    clp_buf *contents = &w->contents[w->content_count];
    w->content_count++;
    exit_status status = recording_read_block(w->folder, block, contents);
    block->data.data = contents->data;
    return status;
}

exit_status workload_load(workload *w, size_t count)
{
    if (!w->folder)
        return STATUS_DONE;
    CLP_ASSERT(count <= w->kernel.count && w->content_count == 0);
    exit_status status = STATUS_DONE;
    size_t capacity = 0;
    for (size_t i = 0; !status && i < count; i++) {
        clp_launch *launch = &w->kernel.samples[i].launch;
        for (size_t k = 0; !status && k < launch->block_count; k++)
            status = load_block(w, &launch->blocks[k], &capacity);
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
