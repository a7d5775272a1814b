/* `clpipe tune`, for a kernel that is typed, a recording, or a program that is recorded first. */
#include "tune/tune.h"

#include "commands/commands.h"
#include "common/compiler.h"
#include "launch/recorded.h"
#include "launch/workload.h"
#include "os/os.h"
#include "os/signals.h"
#include "tune/experiment.h"
#include "tune/results.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

/* An option that would change what the kernel computes or how it is launched, or NULL. */
static const char *find_unfit_option(const options *o)
{
    const struct {
        bool is_given;
        const char *name;
    } unfit[] = {
        {o->global || o->local || o->offset, "--global, --local or --offset"},
        {o->vary.count, "--vary"},
        {o->facts.count, "--assume"},
        {o->late.count, "--late"},
        {o->kernels.count, "--kernel"},
        {o->profile, "--profile"},
        {o->extensions.count, "-cl-ext"},
    };
    for (size_t i = 0; i < CLP_COUNT(unfit); i++)
        if (unfit[i].is_given)
            return unfit[i].name;
    return o->build.count ? o->build.items[0] : NULL;
}

/* A copy must compute what the application's kernel does, on the application's launches. */
static exit_status check_options(const options *o)
{
    const char *name = find_unfit_option(o);
    if (name)
        return fail(STATUS_BAD_USAGE,
                    "an application is tuned with its own launches, device and build options, so "
                    "%s cannot apply",
                    name);
    if (o->loose_maths && !o->tolerance)
        warn("without --tolerance, a copy must give the driver's own bits, so the report only says "
             "what --fast-math would gain");
    return compiler_run((clp_compile_request){.goal = CLP_PRINT_PIPELINE, .flags = &o->code_flags},
                        NULL);
}

/* The program may run for long, so mistakes are looked for first. */
static exit_status check_program(const options *o)
{
    const char *name = o->operands.items[0];
    clp_buf path = {0};
    int error =
        strchr(name, '/') ? clp_os_real_path(name, &path) : clp_os_find_program(name, &path);
    clp_buf_free(&path);
    return error ? fail(STATUS_BAD_INPUT, "cannot run %s: %s", name, strerror(error))
                 : experiment_check(o);
}

/* Signals are the program's own while it runs, as under `exec`, so that it can answer Ctrl-C in its
 * own time. One that ends it ends the tuning too. */
static int run_with_signals(char *const *argv, clp_child *child)
{
    clp_child_prepare();
    clp_os_forward_signals(child);
    int error = clp_child_run(&(clp_child_request){.argv = argv}, child);
    clp_os_stop_forwarding();
    int signal = child->state == CLP_CHILD_SIGNALLED ? child->code : 0;
    if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP)
        (void)raise(signal);
    return error;
}

/* A program that fails may still have launched what matters, so that is only a warning. */
static exit_status record(const options *o, const char *folder)
{
    clp_list argv = {0};
    clp_buf own = {0};
    clp_os_own_folder(&own);
    clp_list_addf(&argv, "%s/clpipe", clp_buf_str(&own));
    clp_list_split(&argv, "exec --quiet", " ");
    clp_list_addf(&argv, "--record=%s", folder);
    if (o->record_limit != UNSET)
        clp_list_addf(&argv, "--record-limit=%" PRIu64, o->record_limit);
    clp_list_add(&argv, "--");
    clp_list_extend(&argv, &o->operands);
    static clp_child child;
    int error = run_with_signals(argv.items, &child);
    exit_status status =
        error ? fail(STATUS_BAD_INPUT, "cannot run %s: %s", argv.items[0], strerror(error))
              : STATUS_DONE;
    if (!status && child.code && !clp_os_is_interrupted())
        warn("%s ended with %s %d", o->operands.items[0],
             child.state == CLP_CHILD_SIGNALLED ? "signal" : "status", child.code);
    clp_child_free(&child);
    clp_list_free(&argv);
    clp_buf_free(&own);
    return status;
}

static exit_status tune_program(const options *o, const char *output)
{
    clp_buf temporary = {0};
    clp_recording recording = {0};
    int error = o->record ? 0 : clp_os_temporary_folder("clpipe", &temporary);
    const char *folder = o->record ? o->record : temporary.data;
    exit_status status =
        error ? fail(STATUS_BAD_INPUT, "cannot make room for the recording: %s", strerror(error))
              : record(o, folder);
    if (!status && !clp_os_is_interrupted() && !(status = recording_open(folder, &recording)))
        status = recording.count
                     ? tune_recorded(o, folder, NULL, output)
                     : fail(STATUS_BAD_INPUT, "%s launched no kernel, so there is nothing to tune",
                            o->operands.items[0]);
    if (!error && temporary.size)
        clp_os_remove_tree(temporary.data);
    clp_recording_free(&recording);
    clp_buf_free(&temporary);
    return status;
}

static exit_status tune(const options *o)
{
    const char *output = o->output ? o->output : "tuned";
    bool is_program =
        o->operands.count && o->operands_after_dashes == o->operands.count && !o->global;
    if (!is_program && (o->record || o->record_limit != UNSET))
        return fail(STATUS_BAD_USAGE,
                    "--record and --record-limit need a program: clpipe tune -- PROGRAM ARG...");
    if (!is_program && !names_recording(o)) {
        if (o->global)
            return tune_typed(o);
        exit_status status = check_first_operand(o);
        return status ? status
                      : fail(STATUS_BAD_USAGE,
                             "'clpipe tune' needs '-- PROGRAM ARG...', a recording's folder, or "
                             "FILE KERNEL with --global=N[,N,N]; --help shows how");
    }
    if (!is_program && o->operands.count > 2)
        return fail(STATUS_BAD_USAGE,
                    "a recording has the kernel's arguments, so '%s' is one too many",
                    o->operands.items[2]);
    exit_status status = check_options(o);
    if (status || (is_program && (status = check_program(o))))
        return status;
    bool is_new = clp_os_info(output, &(clp_file_info){0}) != 0;
    if (!(status = results_plan(output)))
        status = is_program ? tune_program(o, output)
                            : tune_recorded(o, o->operands.items[0], o->operands.items[1], output);
    if (is_new)
        clp_os_remove(output); /* which only an empty folder allows */
    return status;
}

exit_status command_tune(const options *o)
{
    clp_os_hold_interrupts();
    exit_status status = tune(o);
    clp_os_release_interrupts();
    return status;
}
