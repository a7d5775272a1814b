#include "format/recording.h"

#include <stdlib.h>

static const clp_container RECORDING = {"\x89"
                                        "CLR\r\n\x1a\n",
                                        1, "recording"};

static const struct {
    const char *tag;
    size_t offset;
} TEXTS[] = {{"kernel", offsetof(clp_recorded, name)},
             {"program", offsetof(clp_recorded, program)},
             {"device", offsetof(clp_recorded, device)},
             {"title", offsetof(clp_recorded, device_name)},
             {"unkept", offsetof(clp_recorded, why_unkept)}};

static clp_buf *text_of(const clp_recorded *kernel, size_t index)
{
    return (clp_buf *)(void *)((char *)kernel + TEXTS[index].offset);
}

void clp_recording_begin(clp_buf *out)
{
    clp_records_begin(out, &RECORDING);
}

void clp_recording_add(clp_buf *out, const clp_recorded *kernel)
{
    for (size_t i = 0; i < CLP_COUNT(TEXTS); i++)
        clp_records_add(out, TEXTS[i].tag, clp_buf_span(text_of(kernel, i)));
    clp_numbers_write(out, "total", (uint64_t[]){kernel->tally.count, kernel->tally.nanoseconds},
                      2);
    for (size_t i = 0; i < kernel->count; i++) {
        const clp_sample *sample = &kernel->samples[i];
        clp_numbers_write(
            out, "launch",
            (uint64_t[]){sample->tally.count, sample->tally.nanoseconds, sample->ordinal}, 3);
        clp_launch_write(&sample->launch, out);
    }
}

bool clp_recorded_add(clp_recorded *kernel, clp_sample *sample)
{
    if (!clp_reserve(&kernel->samples, &kernel->capacity, kernel->count + 1, sizeof *sample))
        return false;
    kernel->samples[kernel->count++] = *sample;
    *sample = (clp_sample){0};
    return true;
}

/* Takes one of the kernel's records. False when memory runs out. */
static bool read_record(const clp_record *record, clp_recorded *kernel)
{
    enum { COUNT, NANOSECONDS, ORDINAL, NUMBER_COUNT };
    uint64_t numbers[NUMBER_COUNT];
    clp_numbers_read(record->value, numbers, NUMBER_COUNT);
    clp_tally tally = {numbers[COUNT], numbers[NANOSECONDS]};
    for (size_t i = 0; i < CLP_COUNT(TEXTS); i++)
        if (clp_equal(record->tag, TEXTS[i].tag))
            clp_buf_puts(text_of(kernel, i), record->value.data);
    if (clp_equal(record->tag, "total"))
        kernel->tally = tally;
    else if (clp_equal(record->tag, "launch"))
        return clp_recorded_add(kernel, &(clp_sample){.tally = tally, .ordinal = numbers[ORDINAL]});
    else if (kernel->count)
        clp_launch_read(record, &kernel->samples[kernel->count - 1].launch);
    return true;
}

/* A recorded launch, unlike some others, must have the memory of its buffers and images. */
static bool is_sound_sample(const clp_launch *launch)
{
    if (!clp_launch_is_sound(launch))
        return false;
    if (launch->block_count)
        return true;
    for (size_t i = 0; i < launch->count; i++)
        if (clp_shape_is_memory(&launch->arguments[i].shape))
            return false;
    return true;
}

static bool is_sound(const clp_recorded *kernel)
{
    for (size_t i = 0; i < kernel->count; i++)
        if (!is_sound_sample(&kernel->samples[i].launch))
            return false;
    return true;
}

/* Each "kernel" record starts a kernel, and records before the first are skipped. */
static bool read_kernels(clp_span records, clp_recording *recording)
{
    clp_recorded *current = NULL;
    clp_record record;
    while (clp_records_next(&records, &record)) {
        if (clp_equal(record.tag, "kernel")) {
            if (!clp_reserve(&recording->kernels, &recording->capacity, recording->count + 1,
                             sizeof *recording->kernels))
                return false;
            current = &recording->kernels[recording->count++];
        }
        if (current && !read_record(&record, current))
            return false;
    }
    return true;
}

bool clp_recording_read(clp_span index, clp_recording *recording, clp_buf *error)
{
    clp_span records;
    size_t first = recording->count;
    if (!clp_records_open(index, &RECORDING, &records, error))
        return false;
    bool ok = read_kernels(records, recording);
    for (size_t i = first; ok && i < recording->count; i++)
        ok = is_sound(&recording->kernels[i]);
    if (!ok)
        return clp_fail(error, "the recording is damaged: a launch makes no sense");
    return true;
}

void clp_recorded_free(clp_recorded *kernel)
{
    for (size_t i = 0; i < CLP_COUNT(TEXTS); i++)
        clp_buf_free(text_of(kernel, i));
    for (size_t i = 0; i < kernel->count; i++)
        clp_launch_free(&kernel->samples[i].launch);
    free(kernel->samples);
    *kernel = (clp_recorded){0};
}

void clp_recording_free(clp_recording *recording)
{
    for (size_t i = 0; i < recording->count; i++)
        clp_recorded_free(&recording->kernels[i]);
    free(recording->kernels);
    *recording = (clp_recording){0};
}
