#include "commands/exec_summary.h"

#include "format/tuned.h"
#include "launch/recorded.h"
#include "os/os.h"
#include "os/paths.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_SECONDS_TO_TELL 0.01

bool exec_folder_holds(const char *folder, const char *ending)
{
    if (!folder)
        return false;
    clp_list names = {0};
    bool is_found = false;
    clp_os_list(folder, &names);
    for (size_t i = 0; !is_found && i < names.count; i++)
        is_found = clp_equal(clp_path_ending(names.items[i]), ending);
    clp_list_free(&names);
    return is_found;
}

/* How many of the lines start with `event`. */
static size_t count_of(const clp_list *lines, const char *event)
{
    size_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        if (clp_starts_with(lines->items[i], event))
            count++;
    return count;
}

/* The sum of the numbers of those lines. */
static unsigned long long sum_of(const clp_list *lines, const char *event)
{
    unsigned long long sum = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const char *number = clp_after(lines->items[i], event);
        if (number)
            sum += strtoull(number, NULL, 10);
    }
    return sum;
}

/* The build of a whole program ends with one of these four events. */
static size_t count_programs(const clp_list *lines)
{
    return count_of(lines, "hit") + count_of(lines, "failure") + count_of(lines, "image") +
           count_of(lines, "source");
}

/* Only tuning results and coarsened kernels have guards to tell of. */
static void put_guards(const clp_list *lines, clp_buf *out)
{
    bool has_results = exec_folder_holds(clp_os_env("CLPIPE_BUNDLES"), CLP_TUNED_ENDING);
    size_t coarsened = count_of(lines, "coarsened ");
    if (has_results)
        clp_buf_printf(out, ", tuned kernels %zu", count_of(lines, "copy "));
    if (coarsened)
        clp_buf_printf(out, ", coarsened kernels %zu", coarsened);
    if (has_results || coarsened)
        clp_buf_printf(out, ", guarded launches %llu, misses %llu", sum_of(lines, "guarded "),
                       sum_of(lines, "unguarded "));
    if (!has_results)
        return;
    if (clp_os_env("CLPIPE_FLAGS"))
        warn("tuned kernels are not used with --flags");
    else if (!count_of(lines, "tuned "))
        inform(
            "no program matched what was tuned: the device, the source or the options differ, or "
            "the application loads binaries from a cache of its own");
}

static void put_time_saved(const clp_list *lines, clp_buf *out)
{
    /* What the driver alone would have taken is known only where its own builds were cached. */
    if (clp_os_env("CLPIPE_FLAGS") || clp_os_env("CLPIPE_BUNDLES") || clp_os_env("CLPIPE_IL"))
        return;
    double seconds = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const char *microseconds = lines->items[i] + strcspn(lines->items[i], " ");
        seconds += strtod(microseconds, NULL) * 1e-6;
    }
    if (seconds >= LEAST_SECONDS_TO_TELL)
        clp_buf_printf(out, ", time saved %.2f s", seconds);
}

static void summarise_events(const exec_options *o, const clp_list *lines)
{
    clp_buf extras = {0};
    if (!o->quiet) {
        put_time_saved(lines, &extras);
        put_guards(lines, &extras);
    }
    size_t programs = count_programs(lines);
    if (o->capture && !programs)
        warn("nothing was captured: %s built no program from source. If it has a cache of "
             "binaries, empty that",
             o->program.items[0]);
    const char *flags = clp_os_env("CLPIPE_FLAGS");
    if (flags && strstr(flags, "--coarsen=") && programs && !count_of(lines, "coarsened "))
        warn("no kernel was coarsened: none has the name that --coarsen gives, or each was left "
             "alone");
    if (!o->quiet)
        say("clpipe: programs %zu, hits %zu, fallbacks %zu, failures %zu, captured %zu, from "
            "bundles %zu%s\n",
            programs, count_of(lines, "hit"), count_of(lines, "fallback"),
            count_of(lines, "failure"), count_of(lines, "capture"), count_of(lines, "bundle"),
            clp_buf_str(&extras));
    clp_buf_free(&extras);
}

void exec_summarise(const exec_options *o, const char *path)
{
    clp_buf text = {0};
    clp_list lines = {0};
    clp_os_read(path, CLP_MAX_FILE_SIZE, &text);
    clp_list_split(&lines, clp_buf_str(&text), "\n");
    if (lines.count)
        summarise_events(o, &lines);
    else
        warn("%s never reached the layer: it made no OpenCL program, or it opens a libOpenCL.so "
             "that has no layers. Put ocl-icd's first in LD_LIBRARY_PATH",
             o->program.items[0]);
    clp_list_free(&lines);
    clp_buf_free(&text);
}

void exec_show_recording(const char *folder)
{
    clp_recording recording;
    exit_status status = recording_open(folder, &recording);
    if (!recording.count) {
        warn("no launch was recorded in %s", folder);
    } else if (!status) {
        recording_print_table(&recording);
        inform(
            "%s holds the application's kernels and data, from every run that was recorded there",
            folder);
    }
    clp_recording_free(&recording);
}
