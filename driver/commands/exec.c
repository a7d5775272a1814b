/* `clpipe exec`: runs a program with the layer, and sums up what the layer did. */
#include "cache/store.h"
#include "commands/commands.h"
#include "common/compiler.h"
#include "format/tuned.h"
#include "launch/recorded.h"
#include "os/os.h"
#include "os/paths.h"
#include "os/signals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void append_variable(const char *name, const char *value)
{
    const char *old = clp_os_env(name);
    clp_buf text = {0};
    clp_buf_printf(&text, "%s%s%s", old ? old : "", old ? ":" : "", value);
    if (!old || !strstr(old, value))
        clp_os_set_env(name, text.data);
    clp_buf_free(&text);
}

/* Both ways in are set, and the layer uses preloading only under a loader that has no layers. */
static exit_status set_layer(void)
{
    clp_buf path = {0}, real = {0};
    clp_os_own_folder(&path);
    clp_buf_puts(&path, "/" CLPIPE_BIN_TO_LAYER);
    int error = clp_os_real_path(path.data, &real);
    exit_status status = STATUS_DONE;
    if (error || strchr(real.data, ':'))
        status = fail(STATUS_BAD_INPUT, "cannot use the layer %s: %s", path.data,
                      error ? strerror(error) : "its path has a colon");
    if (!status)
        append_variable("OPENCL_LAYERS", real.data);
    if (!status && !strchr(real.data, ' ')) {
        append_variable("LD_PRELOAD", real.data);
        append_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
    }
    clp_buf_free(&path);
    clp_buf_free(&real);
    return status;
}

/* The program may change its folder. */
static exit_status set_folder(const char *variable, const char *folder, bool is_made)
{
    if (!folder)
        return STATUS_DONE;
    clp_buf real = {0};
    int error = is_made ? clp_os_make_folders(folder, true) : 0;
    if (!error && is_made)
        error = clp_os_can_write(folder);
    if (!error && !(error = clp_os_real_path(folder, &real)))
        clp_os_set_env(variable, real.data);
    clp_buf_free(&real);
    return error ? fail(STATUS_BAD_INPUT, "cannot use the folder %s: %s", folder, strerror(error))
                 : STATUS_DONE;
}

static bool holds(const char *folder, const char *ending)
{
    clp_list names = {0};
    bool is_found = false;
    if (folder)
        clp_os_list(folder, &names);
    for (size_t i = 0; i < names.count; i++)
        is_found |= clp_equal(clp_path_ending(names.items[i]), ending);
    clp_list_free(&names);
    return is_found;
}

static exit_status set_bundles(const char *folder)
{
    exit_status status = set_folder("CLPIPE_BUNDLES", folder, false);
    if (!status && folder && !holds(folder, CLP_TUNED_ENDING) && !holds(folder, ".clb"))
        warn("%s holds no bundles and no tuning results; --bundles takes the folder that "
             "'clpipe tune -o' wrote, or one of .clb files",
             folder);
    return status;
}

/* Wrong flags are refused now, and not at each build. Response files are read here too. */
static exit_status set_flags(const char *flags)
{
    clp_list words = {0};
    clp_buf text = {0};
    exit_status status = options_parse_flags("--flags", flags, &words);
    clp_join_words(&words, &text);
    if (!status)
        clp_os_set_env("CLPIPE_FLAGS", text.size ? text.data : "-O2");
    if (!status)
        status =
            compiler_run((clp_compile_request){.goal = CLP_PRINT_PIPELINE, .flags = &words}, NULL);
    clp_list_free(&words);
    clp_buf_free(&text);
    return status;
}

static void check_cache_settings(void)
{
    clp_store store;
    clp_store_open(NULL, &store);
    if (store.problem.size)
        warn("%s, so the cache is off", store.problem.data);
    clp_store_close(&store);
}

static size_t count_of(const clp_list *lines, const char *event)
{
    size_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        count += clp_starts_with(lines->items[i], event);
    return count;
}

static unsigned long long sum_of(const clp_list *lines, const char *event)
{
    unsigned long long sum = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const char *number = clp_after(lines->items[i], event);
        sum += number ? strtoull(number, NULL, 10) : 0;
    }
    return sum;
}

/* Only a folder with tuning results has guards to tell of. */
static void put_guards(const clp_list *lines, clp_buf *out)
{
    bool is_tuned = holds(clp_os_env("CLPIPE_BUNDLES"), CLP_TUNED_ENDING);
    if (is_tuned)
        clp_buf_printf(out, ", tuned kernels %zu, guarded launches %llu, misses %llu",
                       count_of(lines, "copy "), sum_of(lines, "guarded "),
                       sum_of(lines, "unguarded "));
    if (is_tuned && clp_os_env("CLPIPE_FLAGS"))
        warn("tuned kernels are not used with --flags");
    else if (is_tuned && !count_of(lines, "tuned "))
        inform(
            "no program matched what was tuned: the device, the source or the options differ, or "
            "the application loads binaries from a cache of its own");
}

/* What the driver alone would have taken is known only where its own builds were cached. */
static void put_time_saved(const clp_list *lines, clp_buf *out)
{
    double saved = 0;
    for (size_t i = 0; i < lines->count; i++)
        saved += strtod(lines->items[i] + strcspn(lines->items[i], " "), NULL) * 1e-6;
    if (!clp_os_env("CLPIPE_FLAGS") && !clp_os_env("CLPIPE_BUNDLES") && saved >= 0.01)
        clp_buf_printf(out, ", time saved %.2f s", saved);
}

static void summarise(const exec_options *o, const char *path)
{
    clp_buf text = {0}, saved = {0};
    clp_list lines = {0};
    clp_os_read(path, CLP_MAX_FILE_SIZE, &text);
    clp_list_split(&lines, clp_buf_str(&text), "\n");
    put_time_saved(&lines, &saved);
    if (lines.count && !o->quiet)
        put_guards(&lines, &saved);
    size_t hits = count_of(&lines, "hit"), failures = count_of(&lines, "failure");
    size_t programs = hits + failures + count_of(&lines, "image") + count_of(&lines, "source");
    if (!lines.count)
        warn("%s never reached the layer: it made no OpenCL program, or it opens a libOpenCL.so "
             "that has no layers. Put ocl-icd's first in LD_LIBRARY_PATH",
             o->program.items[0]);
    else if (o->capture && !programs)
        warn("nothing was captured: %s built no program from source. If it has a cache of "
             "binaries, empty that",
             o->program.items[0]);
    if (lines.count && !o->quiet)
        say("clpipe: programs %zu, hits %zu, fallbacks %zu, failures %zu, captured %zu, from "
            "bundles %zu%s\n",
            programs, hits, count_of(&lines, "fallback"), failures, count_of(&lines, "capture"),
            count_of(&lines, "bundle"), clp_buf_str(&saved));
    clp_list_free(&lines);
    clp_buf_free(&text);
    clp_buf_free(&saved);
}

static void show_recording(const char *folder)
{
    clp_recording recording;
    clp_buf table = {0};
    if (!recording_open(folder, &recording) && recording.count) {
        recording_table(&recording, &table);
        say("%s", table.data);
        inform(
            "%s holds the application's kernels and data, from every run that was recorded there",
            folder);
    } else if (!recording.count) {
        warn("no launch was recorded in %s", folder);
    }
    clp_recording_free(&recording);
    clp_buf_free(&table);
}

static exit_status set_recording(const exec_options *o)
{
    if (o->record_limit != UNSET && !o->record)
        return fail(STATUS_BAD_USAGE, "--record-limit needs --record=DIR");
    clp_buf limit = {0};
    clp_buf_printf(&limit, "%" PRIu64, o->record_limit);
    if (o->record_limit != UNSET)
        clp_os_set_env("CLPIPE_RECORD_LIMIT", limit.data);
    clp_buf_free(&limit);
    return set_folder("CLPIPE_RECORD", o->record, true);
}

/* Makes the folder for the summary and the layer's temporary files. The program runs without it. */
static bool make_folder(clp_buf *folder, clp_buf *summary)
{
    clp_buf made = {0};
    int error = clp_os_temporary_folder("clpipe", &made);
    if (!error && (error = clp_os_real_path(made.data, folder)))
        clp_os_remove_tree(made.data);
    if (error) {
        warn("there will be no summary: cannot make %s: %s", made.data, strerror(error));
    } else {
        clp_buf_printf(summary, "%s/summary", folder->data);
        clp_os_set_env("CLPIPE_SUMMARY", summary->data);
        clp_os_set_env("CLPIPE_TEMPORARY", folder->data);
    }
    clp_buf_free(&made);
    return !error;
}

static exit_status run_under_layer(const exec_options *o)
{
    if (!o->program.count)
        return fail(STATUS_BAD_USAGE,
                    "'clpipe exec' needs a program: clpipe exec -- PROGRAM ARG...");
    exit_status status = o->flags ? set_flags(o->flags) : STATUS_DONE;
    if (!status)
        status = set_folder("CLPIPE_CAPTURE", o->capture, true);
    if (!status)
        status = set_bundles(o->bundles);
    if (status || (status = set_recording(o)) || (status = set_layer()))
        return status;
    check_cache_settings();
    if (o->strict)
        clp_os_set_env("CLPIPE_STRICT", "1");
    /* These caches would hide programs from us, and keep our code for runs without us. */
    if (clp_os_env("CLPIPE_FLAGS") || clp_os_env("CLPIPE_BUNDLES") ||
        clp_os_env("CLPIPE_CAPTURE") || clp_os_env("CLPIPE_RECORD")) {
        clp_os_set_env("PYOPENCL_NO_CACHE", "1");
        clp_os_set_env("OPENCV_OPENCL_CACHE_ENABLE", "0");
    }

    clp_buf folder = {0}, summary = {0};
    bool has_folder = make_folder(&folder, &summary);
    static clp_child program;
    clp_child_prepare();
    clp_os_forward_signals(&program);
    int error = clp_child_run(&(clp_child_request){.argv = o->program.items}, &program);
    if (error)
        fail(STATUS_BAD_INPUT, "cannot run %s: %s", o->program.items[0], strerror(error));
    else if (has_folder)
        summarise(o, summary.data);
    if (!error && o->record && !o->quiet)
        show_recording(o->record);
    if (has_folder)
        clp_os_remove_tree(folder.data);
    clp_buf_free(&folder);
    clp_buf_free(&summary);
    if (error)
        return STATUS_BAD_INPUT;
    if (program.state == CLP_CHILD_SIGNALLED)
        clp_os_end_by_signal(program.code);
    exit(program.code);
}

exit_status command_exec(command_line *line)
{
    exec_options o = exec_options_of(line);
    return run_under_layer(&o);
}
