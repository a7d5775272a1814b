/* Which samples stay on the disk, within the recording's limit. */
#include "layer/launches/launches.h"
#include "os/paths.h"

#include <errno.h>
#include <string.h>

enum { MOST_SAMPLES = 4 };

static clp_buf own_folder;

static int make_folder(void)
{
    const char *parent = layer_settings_get()->record;
    int error = own_folder.size ? 0 : clp_os_make_folders(parent, true);
    return error || own_folder.size ? error
                                    : clp_os_unique_folder(parent, CLP_RUN_FOLDER, &own_folder);
}

static void warn_once(int error)
{
    static bool has_warned;
    if (!has_warned)
        layer_warn("cannot record in %s: %s", layer_settings_get()->record, strerror(error));
    has_warned = true;
}

static const char *path_of(const clp_block *block, clp_buf *path)
{
    clp_buf_truncate(path, 0);
    clp_buf_printf(path, "%s/%s" CLP_BLOCK_ENDING, own_folder.data, block->name.hex);
    return clp_buf_str(path);
}

/* Other processes may record there too. */
static uint64_t bytes_in(const char *folder)
{
    clp_list names = {0};
    clp_buf path = {0};
    uint64_t bytes = 0;
    clp_os_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        clp_file_info info = {0};
        clp_buf_truncate(&path, 0);
        clp_buf_printf(&path, "%s/%s", folder, names.items[i]);
        if (clp_starts_with(names.items[i], CLP_RUN_FOLDER "-") && !path.failed)
            bytes += bytes_in(path.data);
        else if (clp_equal(clp_path_ending(names.items[i]), CLP_BLOCK_ENDING) &&
                 !clp_os_info(clp_buf_str(&path), &info))
            bytes += info.size;
    }
    clp_list_free(&names);
    clp_buf_free(&path);
    return bytes;
}

static bool has_block(const clp_launch *launch, size_t count, const clp_block *block)
{
    while (count && !clp_equal(launch->blocks[count - 1].name.hex, block->name.hex))
        count--;
    return count;
}

static bool is_kept(const clp_block *block)
{
    for (const layer_history *h = layer_histories(); h; h = h->next)
        for (size_t i = 0; i < h->recorded.count; i++) {
            const clp_launch *launch = &h->recorded.samples[i].launch;
            if (has_block(launch, launch->block_count, block))
                return true;
        }
    return false;
}

/* Whether keeping the launch means writing this block of it. */
static bool is_new(const clp_launch *launch, size_t index)
{
    return !has_block(launch, index, &launch->blocks[index]) && !is_kept(&launch->blocks[index]);
}

static void remove_unkept_blocks(const clp_launch *launch)
{
    clp_buf path = {0};
    for (size_t i = 0; i < launch->block_count; i++)
        if (is_new(launch, i))
            clp_os_remove(path_of(&launch->blocks[i], &path));
    clp_buf_free(&path);
}

/* Its neighbour stands for its launches from now on. The index forgets it before its blocks go. */
static void drop_sample(clp_recorded *r, size_t index)
{
    clp_sample dropped = r->samples[index];
    memmove(&r->samples[index], &r->samples[index + 1], (--r->count - index) * sizeof dropped);
    if (r->count) {
        clp_tally *heir = &r->samples[index < r->count ? index : index - 1].tally;
        heir->count += dropped.tally.count;
        heir->nanoseconds += dropped.tally.nanoseconds;
    }
    layer_write_index();
    remove_unkept_blocks(&dropped.launch);
    clp_launch_free(&dropped.launch);
}

static size_t lightest_sample(const clp_recorded *r, size_t count)
{
    size_t lightest = 0;
    for (size_t i = 1; i < count; i++)
        if (r->samples[i].tally.nanoseconds < r->samples[lightest].tally.nanoseconds)
            lightest = i;
    return lightest;
}

/* A kernel's first sample is worth all of its time, and each further one much less. */
static double worth_of(uint64_t nanoseconds, size_t count)
{
    return (double)nanoseconds / (double)(count * count * count);
}

static void note_no_room(clp_recorded *r)
{
    if (!r->why_unkept.size)
        clp_buf_puts(&r->why_unkept, LAYER_NO_ROOM);
}

static bool drop_cheaper_sample(double worth)
{
    clp_recorded *cheapest = NULL;
    for (layer_history *h = layer_histories(); h; h = h->next) {
        clp_recorded *r = &h->recorded;
        if (r->count && worth_of(r->tally.nanoseconds, r->count) < worth) {
            worth = worth_of(r->tally.nanoseconds, r->count);
            cheapest = r;
        }
    }
    if (cheapest) {
        note_no_room(cheapest);
        drop_sample(cheapest, lightest_sample(cheapest, cheapest->count));
    }
    return cheapest;
}

static bool has_room(const clp_launch *launch)
{
    uint64_t bytes = bytes_in(layer_settings_get()->record);
    for (size_t i = 0; i < launch->block_count; i++)
        bytes += is_new(launch, i) ? launch->blocks[i].data.size : 0;
    return bytes <= layer_settings_get()->record_limit;
}

static int write_blocks(clp_launch *launch)
{
    clp_buf path = {0};
    int error = 0;
    for (size_t i = 0; !error && i < launch->block_count; i++) {
        if (is_new(launch, i))
            error = clp_os_write(path_of(&launch->blocks[i], &path), launch->blocks[i].data,
                                 CLP_WRITE_PRIVATE);
        launch->blocks[i].data.data = NULL;
    }
    clp_buf_free(&path);
    return error;
}

void layer_keep(layer_history *h, clp_sample *sample, uint64_t nanoseconds)
{
    clp_recorded *r = &h->recorded;
    clp_launch *launch = &sample->launch;
    for (size_t i = 0; i < launch->block_count; i++)
        launch->blocks[i].name = clp_digest_of(launch->blocks[i].data);
    int error = make_folder();
    while (!error && !has_room(launch))
        if (!drop_cheaper_sample(worth_of(r->tally.nanoseconds + nanoseconds, r->count + 1))) {
            note_no_room(r);
            return;
        }
    if (!error && !(error = write_blocks(launch)) && !clp_recorded_add(r, sample))
        error = ENOMEM;
    if (error) {
        warn_once(error);
        if (!r->why_unkept.size)
            clp_buf_printf(&r->why_unkept, "its memory could not be written: %s", strerror(error));
        remove_unkept_blocks(launch);
    } else if (r->count > MOST_SAMPLES) {
        drop_sample(r, lightest_sample(r, r->count - 1));
    }
}

static void note_steady(const clp_launch *first, clp_launch *launch)
{
    launch->steady = first->steady;
    for (size_t i = 0; i < launch->count && i < first->count; i++)
        launch->arguments[i].shape.is_steady = first->arguments[i].shape.is_steady;
}

void layer_write_index(void)
{
    if (!layer_histories())
        return;
    clp_buf index = {0}, path = {0};
    clp_recording_begin(&index);
    for (layer_history *h = layer_histories(); h; h = h->next) {
        for (size_t i = 0; i < h->recorded.count; i++)
            note_steady(&h->first, &h->recorded.samples[i].launch);
        if (h->recorded.tally.count)
            clp_recording_add(&index, &h->recorded);
    }
    clp_records_end(&index);
    int error = make_folder();
    clp_buf_printf(&path, "%s/" CLP_RUN_INDEX, clp_buf_str(&own_folder));
    if (!error)
        error = index.failed || path.failed
                    ? ENOMEM
                    : clp_os_write(path.data, clp_buf_span(&index), CLP_WRITE_PRIVATE);
    if (error)
        warn_once(error);
    clp_buf_free(&index);
    clp_buf_free(&path);
}
