#include "compile/spawn.h"

#include "compile/report.h"
#include "os/child.h"
#include "os/os.h"
#include "os/paths.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

/* From an installation's bin/ or lib/. */
#define TO_COMPILER "/../" CLPIPE_LIBEXEC "/clpipe-cc"
/* The build leaves this file beside a compiler that reads SPIR-V. */
#define TO_SPIRV_MARK "/../" CLPIPE_LIBEXEC "/reads-spirv"
#define TO_COMMAND "/../bin/clpipe"

static const char *const GOAL_FLAGS[] = {
    [CLP_MAKE_BUNDLE] = "--bundle -o-",
    [CLP_MAKE_OBJECT] = "-c -o-",
    [CLP_MAKE_RAW_OBJECT] = "-c --raw-object --bundle -o-",
    [CLP_MAKE_DESCRIPTION] = "--describe -o-",
    [CLP_MAKE_FILES] = "",
    [CLP_MAKE_AS_COMMAND] = "--bundle-by-default -o-",
    [CLP_PRINT_PIPELINE] = "--print-pipeline",
    [CLP_PRINT_PASSES] = "--list-passes",
    [CLP_PRINT_TARGETS] = "--list-targets",
    [CLP_PRINT_VERSION] = "--version",
};

static int look_beside(const clp_buf *folder, clp_file_info *compiler)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s" TO_COMPILER, clp_buf_str(folder));
    int error = path.failed ? ENOMEM : clp_os_info(path.data, compiler);
    clp_buf_free(&path);
    return error;
}

/* Replaces `folder` by that of the command on PATH, and looks there. */
static int look_beside_command(clp_buf *folder, clp_file_info *compiler)
{
    clp_buf command = {0};
    int error = clp_os_find_program("clpipe", &command);
    if (!error) {
        clp_buf_truncate(folder, 0);
        clp_buf_add(folder, command.data, clp_path_folder(command.data).size);
        error = folder->failed ? ENOMEM : look_beside(folder, compiler);
    }
    clp_buf_free(&command);
    return error;
}

/* Adds the path of the command or of clpipe-cc, in the installation that holds this code, or else
 * in that of the command on PATH. Where there is no compiler, it adds the path for the message. */
static int add_program(const clp_compile_request *request, clp_list *argv, clp_file_info *compiler)
{
    bool is_command = request->goal == CLP_MAKE_AS_COMMAND;
    clp_buf folder = {0};
    int error = clp_os_own_folder(&folder);
    if (!error)
        error = look_beside(&folder, compiler);
    if (error && error != ENOMEM && (is_command || request->looks_on_path))
        error = look_beside_command(&folder, compiler);
    clp_list_addf(argv, "%s%s", clp_buf_str(&folder),
                  is_command && !error ? TO_COMMAND : TO_COMPILER);
    clp_buf_free(&folder);
    return error;
}

static void add_all(clp_list *argv, const clp_list *words)
{
    if (words)
        clp_list_extend(argv, words);
}

/* The flags come after what the other fields give, so that they have the last word. */
static int make_command(const clp_compile_request *request, bool wants_report, clp_list *argv,
                        clp_file_info *compiler)
{
    CLP_ASSERT(request->goal < CLP_COUNT(GOAL_FLAGS));
    int error = add_program(request, argv, compiler);
    if (wants_report)
        clp_list_add(argv, CLP_REPORT_FLAG);
    clp_list_split(argv, GOAL_FLAGS[request->goal], " ");
    if (request->output)
        clp_list_addf(argv, "-o%s", request->output);
    if (request->is_strict)
        clp_list_add(argv, "--strict");
    if (request->source)
        clp_list_split(argv, "-xcl -", " ");
    else if (request->module)
        clp_list_add(argv, "-");
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (request->forms & CLP_FORM_BIT(form))
            clp_list_addf(argv, "--emit=%s", CLP_FORMS[form]->name);
    if (request->device)
        clp_device_compiler_args(request->device, argv);
    add_all(argv, request->profile);
    add_all(argv, request->build_options);
    add_all(argv, request->flags);
    if (request->inputs)
        clp_list_add(argv, "--");
    add_all(argv, request->inputs);
    return argv->failed ? ENOMEM : error;
}

static void note_no_start(const clp_list *argv, int error, clp_compile_result *result)
{
    if (error == ENOMEM)
        result->status = CLP_COMPILE_NO_MEMORY;
    else if (error == EINTR)
        result->status = CLP_COMPILE_INTERRUPTED;
    else
        result->status = CLP_COMPILE_NO_COMPILER;
    clp_buf_printf(&result->error, "cannot start the compiler, %s: %s",
                   argv->count ? argv->items[0] : "clpipe-cc", strerror(error));
}

/* Takes the status from the report. A compiler that did not finish its report has crashed, or was
 * stopped. */
static void note_ending(const clp_child *child, clp_compile_result *result)
{
    int status = clp_report_read(&child->result, &result->error, &result->files_read);
    if (status >= CLP_COMPILE_DONE && status <= CLP_COMPILE_INTERNAL) {
        result->status = (clp_compile_status)status;
        if (status && !result->error.size)
            clp_buf_puts(&result->error, clp_buf_str(&result->log));
        return;
    }
    bool is_signalled = child->state == CLP_CHILD_SIGNALLED;
    result->status =
        is_signalled && child->code == SIGINT ? CLP_COMPILE_INTERRUPTED : CLP_COMPILE_CRASHED;
    clp_buf_truncate(&result->error, 0);
    clp_buf_puts(&result->error, "the compiler ");
    result->was_stopped = clp_child_was_stopped(child, &result->error);
    if (!result->was_stopped)
        clp_buf_printf(&result->error, "crashed: %s",
                       is_signalled ? clp_child_signal_name(child->code)
                                    : "it ended with no result");
}

clp_compile_result clp_compile(const clp_compile_request *request)
{
    clp_compile_result result = {0};
    clp_list argv = {0};
    clp_child child = {0};
    const clp_span *input = request->source ? request->source : request->module;
    int error = make_command(request, true, &argv, &(clp_file_info){0});
    if (!error)
        error = clp_child_run(&(clp_child_request){.argv = argv.items,
                                                   .ends_with_parent = true,
                                                   .input = input,
                                                   .captures_output = true,
                                                   .captures_errors = !request->shows_log,
                                                   .captures_result = true},
                              &child);
    result.bytes = child.output;
    result.log = child.errors;
    child.output = (clp_buf){0};
    child.errors = (clp_buf){0};
    if (error)
        note_no_start(&argv, error, &result);
    else
        note_ending(&child, &result);
    if (result.status > CLP_COMPILE_INTERNAL) /* the compiler could not say so itself */
        clp_buf_printf(&result.log, "clpipe: error: %s\n", clp_buf_str(&result.error));
    if (result.status == CLP_COMPILE_DONE)
        clp_buf_free(&result.error);
    else
        clp_buf_free(&result.bytes);
    clp_child_free(&child);
    clp_list_free(&argv);
    return result;
}

clp_compile_result clp_compile_in_place(const clp_compile_request *request)
{
    clp_compile_result result = {0};
    clp_list argv = {0};
    int error = make_command(request, clp_report_is_wanted(), &argv, &(clp_file_info){0});
    if (!error)
        error = clp_child_replace(argv.items);
    note_no_start(&argv, error, &result);
    clp_list_free(&argv);
    return result;
}

void clp_compile_result_free(clp_compile_result *result)
{
    clp_buf_free(&result->bytes);
    clp_buf_free(&result->log);
    clp_buf_free(&result->error);
    clp_list_free(&result->files_read);
}

clp_form clp_flags_take_form(clp_list *flags)
{
    clp_form last = CLP_NO_FORM;
    for (size_t left = flags->count; left > 0; left--) {
        const char *name = clp_after(flags->items[left - 1], "--emit=");
        clp_form form = name ? clp_form_named(clp_span_of(name)) : CLP_NO_FORM;
        if (form == CLP_NO_FORM)
            continue;
        if (last == CLP_NO_FORM)
            last = form;
        clp_list_remove(flags, left - 1);
    }
    return last;
}

bool clp_compiler_is_installed(void)
{
    clp_list argv = {0};
    int error = add_program(&(clp_compile_request){0}, &argv, &(clp_file_info){0});
    clp_list_free(&argv);
    return !error;
}

bool clp_compiler_reads_spirv(void)
{
    clp_buf path = {0};
    int error = clp_os_own_folder(&path);
    clp_buf_puts(&path, TO_SPIRV_MARK);
    bool has_mark = !error && !path.failed && clp_os_info(path.data, &(clp_file_info){0}) == 0;
    clp_buf_free(&path);
    return has_mark && clp_compiler_is_installed();
}

bool clp_compile_identity(const clp_compile_request *request, clp_buf *out)
{
    clp_list argv = {0};
    clp_file_info compiler = {0};
    int error = make_command(request, false, &argv, &compiler);
    clp_buf_printf(out, "\n%s %" PRIu64 " %.0f ", CLPIPE_VERSION, compiler.size,
                   compiler.modified * 1e3);
    clp_join_words(&argv, out);
    clp_list_free(&argv);
    return !error && !out->failed;
}
