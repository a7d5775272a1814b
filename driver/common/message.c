#include "common/message.h"

#include "common/guard.h"
#include "compile/report.h"
#include "os/os.h"
#include "os/signals.h"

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
    clp_os_survive_file_limit();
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
    if (clp_os_is_interrupted()) /* the failure is only its echo */
        return status;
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

static bool starts_diagnostic(clp_span line)
{
    return clp_span_find(line, "warning: ") || clp_span_find(line, "remark: ") ||
           clp_span_find(line, "error: ") || clp_span_find(line, ADVICE_KIND ": ") ||
           clp_span_starts(line, "In file included");
}

/* A line with its notes and the source that it quotes. */
static clp_span first_diagnostic(const char *text)
{
    const char *end = text;
    while (*end) {
        clp_span line = {end, strcspn(end, "\n")};
        if (end != text && starts_diagnostic(line))
            break;
        end += line.size + (end[line.size] != '\0');
    }
    return (clp_span){text, (size_t)(end - text)};
}

void say_once(const char *log, clp_buf *earlier)
{
    clp_buf one = {0}, shown = {0};
    for (const char *at = log; *at; at += one.size) {
        clp_span next = first_diagnostic(at);
        clp_buf_truncate(&one, 0);
        clp_buf_add(&one, next.data, next.size);
        if (!strstr(clp_buf_str(earlier), one.data))
            clp_buf_puts(&shown, one.data);
    }
    say("%s", clp_buf_str(&shown));
    clp_buf_puts(earlier, clp_buf_str(&shown));
    clp_buf_free(&one);
    clp_buf_free(&shown);
}

void drop_old_advice(const char *messages, clp_buf *out)
{
    static clp_buf given;
    for (clp_span line = {messages, 0}; *line.data; line.data += line.size) {
        line.size = strcspn(line.data, "\n");
        line.size += line.data[line.size] != '\0';
        size_t start = out->size;
        clp_buf_add(out, line.data, line.size);
        if (!clp_span_starts(line, "clpipe: " ADVICE_KIND ": "))
            continue;
        if (strstr(clp_buf_str(&given), out->data + start))
            clp_buf_truncate(out, start);
        else
            clp_buf_add(&given, line.data, line.size);
    }
}

exit_status read_input(const char *path, clp_buf *out)
{
    guard_note_read(path);
    int error = clp_equal(path, "-") ? clp_os_read_input(CLP_MAX_FILE_SIZE, out)
                                     : clp_os_read(path, CLP_MAX_FILE_SIZE, out);
    if (error == EFBIG)
        return fail(STATUS_BAD_INPUT, "cannot read %s: inputs are limited to 1 GiB", path);
    return error ? fail(STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(error))
                 : STATUS_DONE;
}

exit_status check_outputs_are_safe(void)
{
    return guard_clash() ? fail(STATUS_BAD_USAGE, "%s", guard_clash()) : STATUS_DONE;
}

/* An interrupt waits until the temporary file is gone. A pipe has none, and may block for ever. */
static int write_file(const char *path, clp_span data, clp_write_mode mode)
{
    clp_file_info info;
    if (clp_os_info(path, &info) == 0 && !info.is_file)
        return clp_os_write(path, data, mode);
    clp_os_hold_interrupts();
    int error = clp_os_write(path, data, mode);
    clp_os_release_interrupts();
    return error;
}

static exit_status write_in_mode(const char *path, clp_span data, clp_write_mode mode)
{
    if (guard_clash())
        return check_outputs_are_safe();
    bool is_stream = clp_equal(path, "-");
    int error =
        is_stream ? clp_os_write_stream(CLP_STANDARD_OUTPUT, data) : write_file(path, data, mode);
    return error ? fail(STATUS_BAD_INPUT, "cannot write %s: %s%s",
                        is_stream ? "standard output" : path, strerror(error),
                        error == EFBIG ? "; see the file size limit, ulimit -f" : "")
                 : STATUS_DONE;
}

exit_status write_output(const char *path, clp_span data)
{
    return write_in_mode(path, data, CLP_WRITE_OUTPUT);
}

exit_status write_private_output(const char *path, clp_span data)
{
    return write_in_mode(path, data, CLP_WRITE_PRIVATE);
}

static struct {
    clp_list paths;
    clp_buf *contents;
    size_t capacity;
} held;

void hold_output(const char *path, clp_span data)
{
    clp_reserve(&held.contents, &held.capacity, held.paths.count + 1, sizeof *held.contents);
    clp_buf_add(&held.contents[held.paths.count], data.data, data.size);
    clp_list_add(&held.paths, path);
}

exit_status write_held_outputs(void)
{
    exit_status status = STATUS_DONE;
    for (size_t i = 0; i < held.paths.count; i++) {
        if (!status)
            status = write_output(held.paths.items[i], clp_buf_span(&held.contents[i]));
        clp_buf_free(&held.contents[i]);
    }
    clp_list_free(&held.paths);
    return status;
}

exit_status print_and_free(clp_buf *text)
{
    exit_status status = write_output("-", clp_buf_span(text));
    clp_buf_free(text);
    return status;
}
