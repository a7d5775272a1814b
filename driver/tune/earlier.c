#include "tune/earlier.h"

#include "format/tuned.h"
#include "os/os.h"
#include "os/paths.h"

#include <string.h>

#define TRIAL_SECONDS 0.3

typedef struct {
    clp_buf bytes;
    clp_tuned tuned; /* which borrows from them */
} stored_copy;

/* False where the layer would find no copy in the file. Free it even then. */
static bool read_copy(const char *folder, const char *name, stored_copy *copy)
{
    clp_buf path = {0}, ignored = {0};
    clp_buf_printf(&path, "%s/%s", folder, name);
    *copy = (stored_copy){0};
    bool has_copy =
        !clp_os_read_regular(path.data, CLP_MAX_FILE_SIZE, &copy->bytes, &(clp_file_info){0}) &&
        clp_tuned_read(clp_buf_span(&copy->bytes), &copy->tuned, &ignored) && copy->tuned.count;
    clp_buf_free(&path);
    clp_buf_free(&ignored);
    return has_copy;
}

static void free_copy(stored_copy *copy)
{
    clp_tuned_free(&copy->tuned);
    clp_buf_free(&copy->bytes);
}

static bool serves_all_launches(const clp_copy *tuned, const clp_recorded *kernel)
{
    for (size_t i = 0; i < kernel->count; i++)
        if (!clp_copy_fits_launch(tuned, &kernel->samples[i].launch))
            return false;
    return true;
}

/* It has been confirmed once, so it stays unless it is beaten. */
static const char *why_it_loses(hot_kernel *k, const clp_copy *tuned)
{
    search *s = &k->search;
    candidate earlier = {.is_drivers = !tuned->bundle.size};
    memcpy(earlier.local, tuned->change.group, sizeof earlier.local);
    clp_buf_add(&earlier.bundle, tuned->bundle.data, tuned->bundle.size);
    candidates_compile(s->e, s->subject, &earlier, 1); /* which only gives it its identity */
    candidate *entrants[] = {&earlier, hot_kernel_winner(k)};
    timings t;
    trial_run(s->e, s->subject, (trial){entrants, 2, TRIAL_SECONDS, false}, &t);
    const char *why = NULL;
    if (earlier.outcome != RIGHT)
        why = "it does not give the driver's results on these launches";
    else if (timings_beats(&t, 1, 0))
        why = k->gain > 0 ? "this one is faster" : "the driver's build is faster";
    else if (k->gain > 0 && !timings_beats(&t, 0, 1))
        why = "this one is as fast";
    candidate_free(&earlier);
    return why;
}

static const char *why_it_goes(hot_kernel *k, const clp_copy *tuned)
{
    const search *s = &k->search;
    if (!tuned->is_checked)
        return "release 0.2.0 made it";
    if (tuned->tolerance > experiment_tolerance(s->e))
        return "it was made with a larger tolerance";
    if (s->point && serves_all_launches(tuned, &s->subject->work.kernel))
        return why_it_loses(k, tuned);
    return k->gain > 0 ? "its guard does not pass these launches" : NULL;
}

void earlier_judge(hot_kernel *k, const char *folder)
{
    clp_buf name = hot_kernel_file_name(k);
    stored_copy copy;
    if (read_copy(folder, name.data, &copy)) {
        k->why_earlier_goes = why_it_goes(k, copy.tuned.copies);
        k->keeps_earlier = !k->why_earlier_goes;
    }
    free_copy(&copy);
    clp_buf_free(&name);
}

static json_t *text_of(clp_span span)
{
    clp_buf text = {0};
    clp_buf_add(&text, span.data, span.size);
    json_t *made = json_text(clp_buf_str(&text));
    clp_buf_free(&text);
    return made;
}

static json_t *describe_copy(const clp_tuned *tuned, const char *file)
{
    clp_span summary =
        tuned->copies->is_checked ? tuned->copies->summary : clp_span_of(CLP_UNCHECKED_ADVICE);
    return json_pack("{so so so}", "kernel", text_of(tuned->kernel), "file", json_text(file),
                     "summary", text_of(summary));
}

json_t *earlier_list(const char *folder, const clp_list *fresh)
{
    json_t *list = json_array();
    clp_list names = {0};
    clp_os_list(folder, &names);
    clp_list_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!clp_equal(clp_path_ending(name), CLP_TUNED_ENDING) || clp_list_has(fresh, name))
            continue;
        stored_copy copy;
        if (read_copy(folder, name, &copy))
            json_array_append_new(list, describe_copy(&copy.tuned, name));
        free_copy(&copy);
    }
    clp_list_free(&names);
    return list;
}
