/* `clpipe tune`, for a kernel that is typed, a recording, or a program that is recorded first. */
#include "commands/commands.h"
#include "common/compiler.h"
#include "launch/recorded.h"
#include "launch/workload.h"
#include "os/os.h"
#include "os/signals.h"
#include "tune/application.h"
#include "tune/results.h"
#include "tune/trials/experiment.h"
#include "tune/typed.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

/* An option that would change what the kernel computes or how it is launched, or NULL. */
static const char *find_unfit_option(const tune_options *o)
{
    const launch_options *launch = &o->launch;
    const code_options *code = &launch->code;
    const struct {
        bool is_given;
        const char *name;
    } unfit[] = {
        {launch->global || launch->local || launch->offset, "--global, --local or --offset"},
        {o->vary.count, "--vary"},
        {code->pipeline.facts.count, "--assume"},
        {code->pipeline.coarsening.count, "--coarsen"},
        {code->source.late.count, "--late"},
        {code->source.kernels.count, "--kernel"},
        {code->target.profile, "--profile"},
        {code->target.extensions.count, "-cl-ext"},
    };
    for (size_t i = 0; i < CLP_COUNT(unfit); i++)
        if (unfit[i].is_given)
            return unfit[i].name;
    return code->source.build.count ? code->source.build.items[0] : NULL;
}

/* A copy must compute what the application's kernel does, on the application's launches. */
static exit_status check_options(const tune_options *o)
{
    const char *name = find_unfit_option(o);
    if (name)
        return fail(STATUS_BAD_USAGE,
                    "an application is tuned with its own launches, device and build options, so "
                    "%s cannot apply",
                    name);
    if (o->loose_maths && !o->launch.tolerance)
        warn("without --tolerance, a copy must give the driver's own bits, so the report only says "
             "what --fast-math would gain");
    return compiler_run(
        (clp_compile_request){.goal = CLP_PRINT_PIPELINE, .flags = &o->launch.code.flags}, NULL);
}

/* The program may run for long, so mistakes are looked for first. */
static exit_status check_program(const tune_options *o)
{
    const char *name = o->launch.operands.items[0];
    clp_buf path = {0};
    int error =
        strchr(name, '/') ? clp_os_real_path(name, &path) : clp_os_find_program(name, &path);
    clp_buf_free(&path);
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot run %s: %s", name, strerror(error));
    return experiment_check(&o->launch);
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

/* Runs the program under `clpipe exec --record`. A program that fails may still have launched what
 * matters, so its failure is only a warning. */
static exit_status record(const tune_options *o, const char *folder)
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
    clp_list_extend(&argv, &o->launch.operands);
    static clp_child child; /* which a signal handler reaches */
    int error = run_with_signals(argv.items, &child);
    exit_status status = STATUS_DONE;
    if (error)
        status = fail(STATUS_BAD_INPUT, "cannot run %s: %s", argv.items[0], strerror(error));
    if (!status && child.code && !clp_os_is_interrupted())
        warn("%s ended with %s %d", o->launch.operands.items[0],
             child.state == CLP_CHILD_SIGNALLED ? "signal" : "status", child.code);
    clp_child_free(&child);
    clp_list_free(&argv);
    clp_buf_free(&own);
    return status;
}

static exit_status record_and_tune(const tune_options *o, const char *folder, const char *output)
{
    exit_status status = record(o, folder);
    if (status || clp_os_is_interrupted())
        return status;
    clp_recording recording = {0};
    status = recording_open(folder, &recording);
    if (!status && !recording.count)
        status = fail(STATUS_BAD_INPUT, "%s launched no kernel, so there is nothing to tune",
                      o->launch.operands.items[0]);
    clp_recording_free(&recording);
    return status ? status : tune_application(o, folder, NULL, output);
}

/* Without --record, the recording is temporary. */
static exit_status tune_program(const tune_options *o, const char *output)
{
    if (o->record)
        return record_and_tune(o, o->record, output);
    clp_buf folder = {0};
    exit_status status;
    int error = clp_os_temporary_folder("clpipe", &folder);
    if (error) {
        status = fail(STATUS_BAD_INPUT, "cannot make room for the recording: %s", strerror(error));
    } else {
        status = record_and_tune(o, folder.data, output);
        clp_os_remove_tree(folder.data);
    }
    clp_buf_free(&folder);
    return status;
}

/* For a program or a recording, whose results are a folder. */
static exit_status tune_into_folder(const tune_options *o)
{
    exit_status status = check_options(o);
    if (!status && o->names_program)
        status = check_program(o);
    if (status)
        return status;
    char *const *operands = o->launch.operands.items;
    const char *output = o->output ? o->output : "tuned";
    bool is_new = clp_os_info(output, &(clp_file_info){0}) != 0;
    status = results_plan(output);
    if (!status && o->names_program)
        status = tune_program(o, output);
    else if (!status)
        status = tune_application(o, operands[0], operands[1], output);
    /* A failure leaves no empty folder behind. One that holds results cannot be removed like this.
     */
    if (is_new)
        clp_os_remove(output);
    return status;
}

static exit_status tune(const tune_options *o)
{
    const launch_options *launch = &o->launch;
    if (o->names_program)
        return tune_into_folder(o);
    if (o->record || o->record_limit != UNSET)
        return fail(STATUS_BAD_USAGE,
                    "--record and --record-limit need a program: clpipe tune -- PROGRAM ARG...");
    if (names_recording(launch)) {
        if (launch->operands.count > 2)
            return fail(STATUS_BAD_USAGE,
                        "a recording has the kernel's arguments, so '%s' is one too many",
                        launch->operands.items[2]);
        return tune_into_folder(o);
    }
    if (launch->global)
        return tune_typed(o);
    exit_status status = check_first_operand(launch);
    if (status)
        return status;
    return fail(STATUS_BAD_USAGE,
                "'clpipe tune' needs '-- PROGRAM ARG...', a recording's folder, or "
                "FILE KERNEL with --global=N[,N,N]; --help shows how");
}

exit_status command_tune(command_line *line)
{
    tune_options o;
    exit_status status = tune_options_of(line, &o);
    if (status)
        return status;
    clp_os_hold_interrupts();
    status = tune(&o);
    clp_os_release_interrupts();
    return status;
}
