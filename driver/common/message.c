#include "common/message.h"

#include "compile/report.h"
#include "os/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void (*message_on_error)(const char *text) = clp_report_error;

static void out_of_memory(void)
{
    clp_os_write_stream(CLP_STANDARD_ERROR, clp_span_of("clpipe: error: out of memory\n"));
    _Exit(STATUS_INTERNAL);
}

void message_start(void)
{
    clp_on_out_of_memory = out_of_memory;
}

/* One write, so that lines from several processes do not mix. */
static void print(const char *label, const char *format, va_list args)
{
    clp_buf line = {0};
    if (label)
        clp_buf_printf(&line, "clpipe: %s: ", label);
    clp_buf_vprintf(&line, format, args);
    clp_buf_puts(&line, label ? "\n" : "");
    clp_os_write_stream(CLP_STANDARD_ERROR, clp_buf_span(&line));
    clp_buf_free(&line);
}

#define PRINT(label, format)                                                                       \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    print(label, format, args);                                                                    \
    va_end(args)

exit_status fail(exit_status status, const char *format, ...)
{
    clp_buf text = {0};
    va_list args;
    va_start(args, format);
    clp_buf_vprintf(&text, format, args);
    va_end(args);
    say("clpipe: error: %s\n", clp_buf_str(&text));
    message_on_error(clp_buf_str(&text));
    clp_buf_free(&text);
    return status;
}

void warn(const char *format, ...)
{
    PRINT("warning", format);
}

void inform(const char *format, ...)
{
    PRINT("note", format);
}

void say(const char *format, ...)
{
    PRINT(NULL, format);
}

exit_status read_input(const char *path, clp_buf *out)
{
    int error = clp_equal(path, "-") ? clp_os_read_input(CLP_MAX_FILE_SIZE, out)
                                     : clp_os_read(path, CLP_MAX_FILE_SIZE, out);
    if (error == EFBIG)
        return fail(STATUS_BAD_INPUT, "cannot read %s: inputs are limited to 1 GiB", path);
    return error ? fail(STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(error))
                 : STATUS_DONE;
}

exit_status write_output(const char *path, clp_span data)
{
    bool is_stream = clp_equal(path, "-");
    int error = is_stream ? clp_os_write_stream(CLP_STANDARD_OUTPUT, data)
                          : clp_os_write(path, data, CLP_WRITE_OUTPUT);
    return error ? fail(STATUS_BAD_INPUT, "cannot write %s: %s",
                        is_stream ? "standard output" : path, strerror(error))
                 : STATUS_DONE;
}

exit_status print_and_free(clp_buf *text)
{
    exit_status status = write_output("-", clp_buf_span(text));
    clp_buf_free(text);
    return status;
}
