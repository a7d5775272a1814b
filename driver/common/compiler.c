#include "common/compiler.h"

#include "os/os.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static clp_list command_line(const clp_list *args)
{
    clp_buf folder = {0};
    clp_list argv = {0};
    clp_os_own_folder(&folder);
    clp_list_addf(&argv, "%s/%s/clpipe-cc", clp_buf_str(&folder), CLPIPE_BIN_TO_LIBEXEC);
    clp_list_extend(&argv, args);
    clp_buf_free(&folder);
    return argv;
}

bool compiler_is_installed(void)
{
    clp_list argv = command_line(&(clp_list){0});
    bool found = access(argv.items[0], X_OK) == 0;
    clp_list_free(&argv);
    return found;
}

static exit_status cannot_start(const clp_list *argv, int error)
{
    return fail(STATUS_BAD_INPUT, "cannot start the compiler, %s: %s", argv->items[0],
                strerror(error));
}

exit_status compiler_exec(const clp_list *args)
{
    clp_list argv = command_line(args);
    execv(argv.items[0], argv.items);
    exit_status status = cannot_start(&argv, errno);
    clp_list_free(&argv);
    return status;
}

exit_status compiler_run(const clp_list *args, clp_buf *output, clp_buf *messages)
{
    clp_list argv = command_line(args);
    clp_buf input = {0};
    exit_status status = clp_list_has(args, "-") ? read_input("-", &input) : STATUS_DONE;
    clp_process process = {.input = clp_buf_span(&input), .output = output, .errors = messages};
    int error = status ? 0 : clp_os_run(argv.items, &process);
    if (error)
        status = cannot_start(&argv, error);
    else if (process.status == 128 + SIGINT) /* the caller has had it too */
        status = STATUS_INTERNAL;
    else if (process.status > STATUS_INTERNAL)
        status = fail(STATUS_INTERNAL, "the compiler ended with status %d", process.status);
    else if (!status)
        status = (exit_status)process.status;
    clp_buf_free(&input);
    clp_list_free(&argv);
    return status;
}

exit_status compiler_describe(const char *path, clp_buf *bundle)
{
    clp_list args = {0};
    clp_list_split(&args, "--describe -o- --", " ");
    clp_list_add(&args, path);
    exit_status status = compiler_run(&args, bundle, NULL);
    clp_list_free(&args);
    return status;
}
