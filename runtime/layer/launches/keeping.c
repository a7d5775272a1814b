#include "layer/launches/keeping.h"

#include "layer/common/settings.h"
#include "layer/common/warning.h"
#include "os/os.h"
#include "os/paths.h"

#include <errno.h>
#include <string.h>

static clp_buf own_folder; /* empty until it is made */

static int make_own_folder(void)
{
    if (own_folder.size)
        return 0;
    const char *parent = layer_settings_get()->record;
    int error = clp_os_make_folders(parent, true);
    if (error)
        return error;
    return clp_os_unique_folder(parent, CLP_RUN_FOLDER, &own_folder);
}

static void warn_once(int error)
{
    static bool has_warned;
    if (!has_warned)
        layer_warn("cannot record in %s: %s", layer_settings_get()->record, strerror(error));
    has_warned = true;
}

/* Sets `path`, and returns its text. */
static const char *path_of(const clp_block *block, clp_buf *path)
{
    clp_buf_truncate(path, 0);
    clp_buf_printf(path, "%s/%s" CLP_BLOCK_ENDING, own_folder.data, block->name.hex);
    return clp_buf_str(path);
}

/* The size of all blocks in a recording. It is read from the disk each time, since other processes
 * may record there too. */
static uint64_t bytes_in(const char *folder)
{
    clp_list names = {0};
    clp_buf path = {0};
    uint64_t bytes = 0;
    clp_os_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        clp_file_info info = {0};
        clp_buf_truncate(&path, 0);
        clp_buf_printf(&path, "%s/%s", folder, name);
        bool is_block = clp_equal(clp_path_ending(name), CLP_BLOCK_ENDING);
        if (clp_starts_with(name, CLP_RUN_FOLDER "-") && !path.failed)
            bytes += bytes_in(path.data);
        else if (is_block && clp_os_info(clp_buf_str(&path), &info) == 0)
            bytes += info.size;
    }
    clp_list_free(&names);
    clp_buf_free(&path);
    return bytes;
}

static bool is_among(const clp_block *block, const clp_block *blocks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (clp_equal(blocks[i].name.hex, block->name.hex))
            return true;
    return false;
}

/* Whether a sample of any history has the block. */
static bool is_kept(const clp_block *block)
{
    for (const layer_history *history = layer_histories(); history; history = history->next)
        for (size_t i = 0; i < history->recorded.count; i++) {
            const clp_launch *launch = &history->recorded.samples[i].launch;
            if (is_among(block, launch->blocks, launch->block_count))
                return true;
        }
    return false;
}

/* For a launch that is in no history: whether this block of it has a file that only this launch
 * needs. Of equal blocks in the launch, only the first counts. */
static bool has_own_file(const clp_launch *launch, size_t index)
{
    const clp_block *block = &launch->blocks[index];
    return !is_among(block, launch->blocks, index) && !is_kept(block);
}

static void remove_own_files(const clp_launch *launch)
{
    clp_buf path = {0};
    for (size_t i = 0; i < launch->block_count; i++)
        if (has_own_file(launch, i))
            clp_os_remove(path_of(&launch->blocks[i], &path));
    clp_buf_free(&path);
}

/* Afterwards the blocks have no data, which was borrowed from a snapshot. */
static int write_own_files(clp_launch *launch)
{
    clp_buf path = {0};
    int error = 0;
    for (size_t i = 0; !error && i < launch->block_count; i++) {
        clp_block *block = &launch->blocks[i];
        if (has_own_file(launch, i))
            error = clp_os_write(path_of(block, &path), block->data, CLP_WRITE_PRIVATE);
        block->data.data = NULL;
    }
    clp_buf_free(&path);
    return error;
}

static void drop_sample(clp_recorded *recorded, size_t index)
{
    CLP_ASSERT(index < recorded->count);
    clp_sample *samples = recorded->samples;
    clp_sample dropped = samples[index];
    recorded->count--;
    memmove(&samples[index], &samples[index + 1], (recorded->count - index) * sizeof dropped);
    /* The next sample, or else the one before, stands for its launches from now on. */
    if (recorded->count) {
        size_t heir = index < recorded->count ? index : index - 1;
        samples[heir].tally.count += dropped.tally.count;
        samples[heir].tally.nanoseconds += dropped.tally.nanoseconds;
    }
    /* In this order, the index never names a file that is gone. */
    layer_write_index();
    remove_own_files(&dropped.launch);
    clp_launch_free(&dropped.launch);
}

/* The index of the one that stands for the least time, among the first `count` samples. */
static size_t lightest_sample(const clp_recorded *recorded, size_t count)
{
    const clp_sample *samples = recorded->samples;
    size_t lightest = 0;
    for (size_t i = 1; i < count; i++)
        if (samples[i].tally.nanoseconds < samples[lightest].tally.nanoseconds)
            lightest = i;
    return lightest;
}

/* What the last of `count` samples is worth, for a kernel that took `nanoseconds` in all. Its first
 * sample is worth all of that time, and each further one much less. */
static double worth_of(uint64_t nanoseconds, size_t count)
{
    CLP_ASSERT(count > 0);
    return (double)nanoseconds / (double)(count * count * count);
}

static void note_no_room(clp_recorded *recorded)
{
    if (!recorded->why_unkept.size)
        clp_buf_puts(&recorded->why_unkept, LAYER_NO_ROOM);
}

/* Drops a sample of the kernel that loses least by it. False if all are worth `worth` or more. */
static bool drop_cheaper_sample(double worth)
{
    clp_recorded *cheapest = NULL;
    double least = worth;
    for (layer_history *history = layer_histories(); history; history = history->next) {
        clp_recorded *recorded = &history->recorded;
        if (!recorded->count)
            continue;
        double loss = worth_of(recorded->tally.nanoseconds, recorded->count);
        if (loss < least) {
            least = loss;
            cheapest = recorded;
        }
    }
    if (!cheapest)
        return false;
    note_no_room(cheapest);
    drop_sample(cheapest, lightest_sample(cheapest, cheapest->count));
    return true;
}

static bool has_room(const clp_launch *launch)
{
    const layer_settings *settings = layer_settings_get();
    uint64_t bytes = bytes_in(settings->record);
    for (size_t i = 0; i < launch->block_count; i++)
        if (has_own_file(launch, i))
            bytes += launch->blocks[i].data.size;
    return bytes <= settings->record_limit;
}

/* Drops samples that are worth less than a new one of this kernel, until its launch fits. */
static bool make_room(const clp_recorded *recorded, const clp_launch *launch, uint64_t nanoseconds)
{
    while (!has_room(launch)) {
        double worth = worth_of(recorded->tally.nanoseconds + nanoseconds, recorded->count + 1);
        if (!drop_cheaper_sample(worth))
            return false;
    }
    return true;
}

void layer_keep(layer_history *history, clp_sample *sample, uint64_t nanoseconds)
{
    clp_recorded *recorded = &history->recorded;
    clp_launch *launch = &sample->launch;
    for (size_t i = 0; i < launch->block_count; i++)
        launch->blocks[i].name = clp_digest_of(launch->blocks[i].data);
    int error = make_own_folder();
    if (!error && !make_room(recorded, launch, nanoseconds)) {
        note_no_room(recorded);
        return;
    }
    if (!error)
        error = write_own_files(launch);
    if (!error && !clp_recorded_add(recorded, sample))
        error = ENOMEM;
    if (error) {
        warn_once(error);
        if (!recorded->why_unkept.size)
            clp_buf_printf(&recorded->why_unkept, "its memory could not be written: %s",
                           strerror(error));
        remove_own_files(launch);
        return;
    }
    /* The new sample stands for no time yet, so it is spared. */
    if (recorded->count > CLP_MOST_SAMPLES)
        drop_sample(recorded, lightest_sample(recorded, recorded->count - 1));
}

/* Marks in a sample's launch what has been steady in all launches so far. */
static void mark_steady(const clp_launch *first, clp_launch *launch)
{
    launch->steady = first->steady;
    launch->alignment = first->alignment;
    for (size_t i = 0; i < launch->count && i < first->count; i++)
        launch->arguments[i].shape.is_steady = first->arguments[i].shape.is_steady;
}

void layer_write_index(void)
{
    if (!layer_histories())
        return;
    clp_buf index = {0}, path = {0};
    clp_recording_begin(&index);
    for (layer_history *history = layer_histories(); history; history = history->next) {
        clp_recorded *recorded = &history->recorded;
        for (size_t i = 0; i < recorded->count; i++)
            mark_steady(&history->first, &recorded->samples[i].launch);
        if (recorded->tally.count)
            clp_recording_add(&index, recorded);
    }
    clp_records_end(&index);
    int error = make_own_folder();
    clp_buf_printf(&path, "%s/" CLP_RUN_INDEX, clp_buf_str(&own_folder));
    if (!error && (index.failed || path.failed))
        error = ENOMEM;
    if (!error)
        error = clp_os_write(path.data, clp_buf_span(&index), CLP_WRITE_PRIVATE);
    if (error)
        warn_once(error);
    clp_buf_free(&index);
    clp_buf_free(&path);
}
