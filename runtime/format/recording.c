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

void clp_recording_add(clp_buf *out, const clp_recorded *k)
{
    for (size_t i = 0; i < CLP_COUNT(TEXTS); i++)
        clp_records_add(out, TEXTS[i].tag, clp_buf_span(text_of(k, i)));
    clp_numbers_write(out, "total", (uint64_t[]){k->tally.count, k->tally.nanoseconds}, 2);
    for (size_t i = 0; i < k->count; i++) {
        const clp_sample *s = &k->samples[i];
        clp_numbers_write(out, "launch",
                          (uint64_t[]){s->tally.count, s->tally.nanoseconds, s->ordinal}, 3);
        clp_launch_write(&s->launch, out);
    }
}

bool clp_recorded_add(clp_recorded *k, clp_sample *sample)
{
    if (!clp_reserve(&k->samples, &k->capacity, k->count + 1, sizeof *sample))
        return false;
    k->samples[k->count++] = *sample;
    *sample = (clp_sample){0};
    return true;
}

static bool read_record(const clp_record *record, clp_recorded *k)
{
    uint64_t n[3];
    clp_numbers_read(record->value, n, CLP_COUNT(n));
    for (size_t i = 0; i < CLP_COUNT(TEXTS); i++)
        if (clp_equal(record->tag, TEXTS[i].tag))
            clp_buf_puts(text_of(k, i), record->value.data);
    if (clp_equal(record->tag, "total"))
        k->tally = (clp_tally){n[0], n[1]};
    else if (clp_equal(record->tag, "launch"))
        return clp_recorded_add(k, &(clp_sample){.tally = {n[0], n[1]}, .ordinal = n[2]});
    else if (k->count)
        clp_launch_read(record, &k->samples[k->count - 1].launch);
    return true;
}

static bool is_sound(const clp_recorded *k)
{
    bool ok = true;
    for (size_t i = 0; ok && i < k->count; i++) {
        const clp_launch *launch = &k->samples[i].launch;
        ok = clp_launch_is_sound(launch);
        for (size_t a = 0; ok && a < launch->count; a++)
            ok = launch->block_count || !clp_shape_is_memory(&launch->arguments[a].shape);
    }
    return ok;
}

bool clp_recording_read(clp_span index, clp_recording *r, clp_buf *error)
{
    clp_span records;
    size_t first = r->count;
    if (!clp_records_open(index, &RECORDING, &records, error))
        return false;
    bool ok = true;
    for (clp_record record; ok && clp_records_next(&records, &record);) {
        if (clp_equal(record.tag, "kernel") &&
            (ok = clp_reserve(&r->kernels, &r->capacity, r->count + 1, sizeof *r->kernels)))
            r->count++;
        ok = ok && (r->count == first || read_record(&record, &r->kernels[r->count - 1]));
    }
    for (size_t i = first; ok && i < r->count; i++)
        ok = is_sound(&r->kernels[i]);
    return ok || clp_fail(error, "the recording is damaged: a launch makes no sense");
}

void clp_recorded_free(clp_recorded *k)
{
    for (size_t i = 0; i < CLP_COUNT(TEXTS); i++)
        clp_buf_free(text_of(k, i));
    for (size_t i = 0; i < k->count; i++)
        clp_launch_free(&k->samples[i].launch);
    free(k->samples);
    *k = (clp_recorded){0};
}

void clp_recording_free(clp_recording *r)
{
    for (size_t i = 0; i < r->count; i++)
        clp_recorded_free(&r->kernels[i]);
    free(r->kernels);
    *r = (clp_recording){0};
}
